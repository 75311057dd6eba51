//! An untuned throttle finishes a batch at the server's pace.

use crate::model::cases::{self, Case};
use crate::model::load::{Load, Target, least_share, run_throttled};

async fn check(case: &Case, load: Load, target: Target) {
    let (outcome, _) = run_throttled(case, load, 1).await;
    assert!(outcome.meets(target), "{}: {outcome:?} with {load:?} on {:?}", case.name, case.server);
}

#[tokio::test(start_paused = true)]
async fn rate_limits() {
    for case in cases::RATE_LIMITS {
        for load in Load::BOTH {
            check(&case, load, Target::RATE_LIMIT).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_concurrency_limit_and_charged_refusals() {
    for case in cases::HARDER_LIMITS {
        for load in Load::BOTH {
            check(&case, load, Target::HARDER_LIMIT).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn ten_throttles_share_one_quota() {
    for (case, load) in cases::shared_quota().zip(Load::BOTH.into_iter().cycle()).take(20) {
        let (outcome, clients) = run_throttled(&case, load, 10).await;
        assert!(outcome.meets(Target::SHARED_QUOTA), "{outcome:?}");
        assert!(least_share(&clients) >= 0.4, "{} of an even share", least_share(&clients));
    }
}

/// Fast servers take many calls, so only one is here. The benchmark leaves none out.
#[tokio::test(start_paused = true)]
async fn servers_drawn_from_a_seed() {
    let drawn = || (1_000..).map(cases::drawn);
    let slow = drawn().filter(|case| case.calls <= 10_000).take(39);
    let fast = drawn().find(|case| (30_000..60_000).contains(&case.calls));
    for (case, load) in slow.chain(fast).zip(Load::BOTH.into_iter().cycle()) {
        check(&case, load, Target::RATE_LIMIT).await;
    }
}
