//! `Policy::waits`, with seeded and extreme values.

mod support;

use std::time::Duration;

use retry_core::{Backoff, Jitter, Policy};
use support::random::{BACKOFFS, JITTERS, Rng, seeded};
use support::{Failed, Job, ms};

#[test]
fn no_schedule_panics_passes_its_cap_or_miscounts() {
    let mut rng = seeded(2);
    for seed in 0..5_000 {
        let mut schedule = rng.extreme_schedule();
        if seed % 10 == 0 {
            schedule.backoff =
                Backoff::Custom(|n| if n % 2 == 0 { Duration::MAX } else { Duration::ZERO });
        }
        let waits: Vec<_> = schedule.policy().waits_seeded(seed).collect();
        assert_eq!(waits.len() as u32, schedule.tries.max(1) - 1, "{schedule:?}");
        assert!(waits.iter().all(|wait| *wait <= schedule.max_wait), "{schedule:?}");
    }
}

#[test]
fn without_jitter_waits_never_shrink() {
    let mut rng = seeded(3);
    for _ in 0..2_000 {
        let policy = rng.extreme_schedule().policy().jitter(Jitter::None);
        assert!(policy.waits().is_sorted(), "{policy:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_run_makes_exactly_its_tries_and_no_wait_after_the_last() {
    let mut rng = seeded(4);
    for _ in 0..300 {
        let mut schedule = rng.extreme_schedule();
        // The paused clock has to go through every wait.
        schedule.max_wait = schedule.max_wait.min(Duration::from_secs(86_400));
        let job = Job::down();
        assert_eq!(
            schedule.policy().run(|| async { job.call() }).await,
            Err(Failed(schedule.tries.max(1)))
        );
        assert_eq!(job.age(), job.gaps().iter().sum(), "{schedule:?}");
        assert!(
            job.gaps().iter().all(|gap| *gap <= schedule.max_wait.as_millis() + 1),
            "{schedule:?}"
        );
    }
}

#[test]
fn overflow_ends_at_the_cap() {
    for backoff in [Backoff::Exp, Backoff::Fib] {
        let policy = Policy::new()
            .unlimited()
            .backoff(backoff)
            .base_ms(2_000)
            .max_wait_ms(300_000)
            .jitter(Jitter::None);
        assert!(policy.waits().take(10_000).skip(64).all(|wait| wait == ms(300_000)));
    }
}

#[test]
fn jitter_neither_passes_the_cap_nor_piles_up_on_it() {
    let cap = ms(10_000);
    for base in [ms(100), cap] {
        let policy = Policy::new().unlimited().base(base).max_wait(cap);
        let jittered = JITTERS
            .iter()
            .filter(|jitter| **jitter != Jitter::None)
            .map(|jitter| policy.jitter(*jitter));
        for policy in jittered.chain([policy.jitter_ms(1_000)]) {
            let waits: Vec<_> = policy.waits_seeded(5).skip(20).take(10_000).collect();
            assert!(waits.iter().all(|wait| *wait <= cap), "{policy:?}");
            assert!(waits.iter().filter(|wait| **wait == cap).count() < 100, "{policy:?}");
        }
    }
}

/// The least and the most of many draws of wait number `index`, in whole milliseconds.
fn range(policy: Policy, index: usize) -> (u64, u64) {
    let draws = (0..5_000).map(|seed| {
        (policy.waits_seeded(seed).nth(index).unwrap().as_secs_f64() * 1e3).round() as u64
    });
    (draws.clone().min().unwrap(), draws.max().unwrap())
}

#[test]
fn each_jitter_fills_its_range_and_slides_below_the_cap() {
    let policy = Policy::new().base_ms(20);
    for (jitter, free, capped) in [
        (Jitter::Spread, (40, 60), (24, 44)),
        (Jitter::Full, (0, 40), (0, 40)),
        (Jitter::Equal, (20, 40), (20, 40)),
        (Jitter::None, (40, 40), (40, 40)),
    ] {
        assert_eq!(range(policy.jitter(jitter), 1), free, "{jitter:?}");
        assert_eq!(range(policy.jitter(jitter).max_wait_ms(44), 1), capped, "{jitter:?}");
    }
    assert_eq!(range(policy.jitter_ms(10), 1), (40, 50));
    assert_eq!(range(policy.jitter_ms(10).max_wait_ms(44), 1), (34, 44));
    assert_eq!(range(policy.jitter_ms(u64::MAX).max_wait_ms(44), 1), (0, 44));
    assert_eq!(range(policy.jitter_ms(1 << 32).max_wait_ms(44), 1), (0, 44));
    assert_eq!(range(policy.jitter(Jitter::Decorrelated), 0), (20, 60));
    assert_eq!(range(policy.jitter(Jitter::Decorrelated).max_wait_ms(70), 1), (20, 70));
    assert_eq!(range(policy.jitter(Jitter::Decorrelated).max_wait_ms(30), 1), (10, 30));
}

#[test]
fn jitter_ms_adds_whole_milliseconds() {
    assert!(
        Policy::new()
            .unlimited()
            .base_ms(3)
            .jitter_ms(2)
            .waits()
            .take(100)
            .all(|wait| wait.subsec_nanos() % 1_000_000 == 0)
    );
}

#[test]
fn decorrelated_jitter_follows_the_previous_wait() {
    for backoff in BACKOFFS {
        let waits: Vec<_> = Policy::new()
            .tries(500)
            .backoff(backoff)
            .jitter(Jitter::Decorrelated)
            .waits_seeded(6)
            .collect();
        assert!(waits.windows(2).all(|pair| ms(100) <= pair[1] && pair[1] <= 3 * pair[0]));
        assert!(waits.iter().any(|wait| *wait > ms(10_000)));
    }
}

#[test]
fn a_fractional_factor_gives_round_waits() {
    let waits = Policy::new().tries(4).factor(1.15).jitter(Jitter::None).waits();
    assert!(waits.eq([ms(100), ms(115), Duration::from_micros(132_250)]));
}

#[test]
fn waits_end_at_max_elapsed_for_good() {
    assert!(
        Policy::new()
            .unlimited()
            .jitter(Jitter::None)
            .max_elapsed_ms(700)
            .waits()
            .eq([100, 200, 400].map(ms))
    );
    let mut waits = Policy::new()
        .unlimited()
        .jitter(Jitter::Full)
        .max_wait_ms(100)
        .max_elapsed_ms(500)
        .waits_seeded(1);
    assert!(waits.by_ref().sum::<Duration>() <= ms(500));
    assert!((0..1_000).all(|_| waits.next().is_none()));
}

#[test]
fn a_seed_repeats_its_jitter_and_waits_draws_afresh() {
    let policy = Policy::new().tries(10);
    assert!(policy.waits_seeded(1).eq(policy.waits_seeded(1)));
    assert!(policy.waits_seeded(1).ne(policy.waits_seeded(2)));
    let on_a_new_thread = || std::thread::spawn(move || policy.waits()).join().unwrap();
    assert!(on_a_new_thread().ne(on_a_new_thread()));
}

#[test]
fn policies_compare_and_print_by_their_fields() {
    fn flat(_: u32) -> Duration {
        ms(1)
    }
    let custom = Backoff::Custom(flat);
    assert_eq!(custom, custom.clone());
    assert_ne!(custom, Backoff::Custom(|n| ms(n.into())));
    assert_ne!(custom, Backoff::Exp);
    assert_eq!(Policy::default(), Policy::new());
    assert_eq!(
        format!("{:?}", Policy::new().base_ms(250).factor(1.5).max_elapsed_ms(9_000)),
        "Policy { tries: 3, backoff: Exp, base: 250ms, factor: 1.5, max_wait: 60s, max_hint: 60s, jitter: Spread, max_elapsed: Some(9s), reset_after: None }"
    );
}

#[test]
fn policies_are_equal_if_the_values_in_force_are() {
    let spelt_out = Policy::new().tries(3).backoff(Backoff::default()).jitter(Jitter::default());
    assert_eq!(spelt_out.base_ms(100).max_wait_ms(60_000).max_hint_ms(60_000), Policy::new());
    assert_eq!(Policy::new().unlimited().max_hint_ms(3_600_000), Policy::new().unlimited());
    let changes: [fn(Policy) -> Policy; 11] = [
        |policy| policy.tries(4),
        Policy::unlimited,
        |policy| policy.backoff(Backoff::Fib),
        |policy| policy.base_ms(1),
        |policy| policy.factor(3.0),
        |policy| policy.max_wait_ms(500).max_hint_ms(60_000),
        |policy| policy.max_hint_ms(1),
        |policy| policy.jitter(Jitter::Full),
        |policy| policy.jitter_ms(1),
        |policy| policy.max_elapsed_ms(1),
        |policy| policy.reset_after_ms(1),
    ];
    for change in changes {
        assert_ne!(change(Policy::new()), Policy::new());
    }
    assert!(format!("{:?}", Policy::new().jitter_ms(7)).contains(" jitter_ms: 7,"));
}
