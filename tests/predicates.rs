//! `when`, `when_ok`, `Verdict` and `attempt`.

mod support;

use std::error::Error;
use std::time::Duration;

use retry_core::{Policy, Reason, Verdict, retry};
use support::{Failed, Job, ms, send};

fn before_the_second(error: &Failed) -> bool {
    error.0 < 2
}

#[tokio::test(start_paused = true)]
async fn when_takes_a_closure_a_path_or_an_argument() {
    #[retry(tries = 9, when = |error| error.0 < stop_at)]
    async fn closure(job: &Job, stop_at: u32) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(tries = 9, when = before_the_second)]
    async fn path(job: &Job) -> Result<u32, Box<Failed>> {
        Ok(job.call()?)
    }
    #[retry(tries = 9, when = judge)]
    async fn argument(job: &Job, judge: impl Fn(&Failed) -> bool) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(tries = 9, when = |error| error.is::<Failed>())]
    async fn not_send(job: &Job) -> Result<u32, Box<dyn Error>> {
        job.call()?;
        Err("another kind".into())
    }
    let job = Job::down();
    assert_eq!((send(closure(&job, 1)).await, job.age()), (Err(Failed(1)), 0));
    assert_eq!(closure(&Job::down(), 4).await, Err(Failed(4)));
    assert_eq!(send(path(&Job::down())).await, Err(Box::new(Failed(2))));
    assert_eq!(send(argument(&Job::down(), before_the_second)).await, Err(Failed(2)));
    let job = Job::failing(3);
    assert_eq!((send(not_send(&job)).await.is_err(), job.calls()), (true, 4));
}

#[tokio::test(start_paused = true)]
async fn a_predicate_may_return_early_and_change_an_argument() {
    #[retry(tries = 9, attempt = n, when = |error| {
        for count in counts {
            *count += 1;
        }
        if n == 3 {
            return false;
        }
        error.0 == n
    })]
    async fn run(job: &Job, counts: &mut [u32]) -> Result<u32, Failed> {
        job.call()
    }
    let mut counts = [0];
    assert_eq!((send(run(&Job::down(), &mut counts)).await, counts), (Err(Failed(3)), [3]));
}

#[tokio::test(start_paused = true)]
#[allow(clippy::diverging_sub_expression)]
async fn a_success_reaches_no_predicate_or_hook() {
    #[retry(when = |_| panic!(), on_retry = |_, _| panic!(), give_up = |_, _| panic!())]
    async fn run(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    assert_eq!(run(&Job::failing(0)).await, Ok(1));
}

#[tokio::test(start_paused = true)]
async fn when_ok_retries_a_value_and_returns_the_last() {
    #[retry(tries = 4, when = |error| error.0 != stop_at, when_ok = |value| *value < wanted)]
    async fn poll(job: &Job, wanted: u32, stop_at: u32) -> Result<u32, Failed> {
        job.call()
    }
    assert_eq!(send(poll(&Job::failing(1), 3, 0)).await, Ok(3));
    assert_eq!(poll(&Job::failing(1), 99, 0).await, Ok(4));
    assert_eq!(poll(&Job::down(), 0, 2).await, Err(Failed(2)));
}

#[tokio::test(start_paused = true)]
async fn with_when_ok_the_hooks_get_the_whole_outcome() {
    #[retry(
        when = |()| true,
        when_ok = |_| Verdict::After(ms(500)),
        backoff = "fixed",
        on_retry = |outcome, _| seen.push(*outcome),
        give_up = |outcome, info| outcome.map(|value| value * 10 + info.attempts),
    )]
    async fn poll(job: &Job, seen: &mut Vec<Option<u32>>) -> Option<u32> {
        job.call().ok()
    }
    let (job, mut seen) = (Job::failing(1), Vec::new());
    assert_eq!(send(poll(&job, &mut seen)).await, Some(33));
    assert_eq!((seen, job.gaps()), (vec![None, Some(2)], vec![100, 500]));
}

/// The waits, the last error and the reason, when every error comes with `hint_ms`.
async fn hinted(policy: Policy, hint_ms: u64) -> (Vec<u128>, Reason) {
    #[retry(policy = policy, when = |_| Verdict::After(ms(hint_ms)), give_up = |error, info| Ok((error, info.reason)))]
    async fn run(job: &Job, policy: Policy, hint_ms: u64) -> Result<(Failed, Reason), Failed> {
        Err(job.call().unwrap_err())
    }
    let job = Job::down();
    let (error, reason) = run(&job, policy, hint_ms).await.unwrap();
    assert_eq!((error, job.age()), (Failed(job.calls() as u32), job.gaps().iter().sum()));
    (job.gaps(), reason)
}

const EXACT: Policy = Policy::new().jitter(retry_core::Jitter::None);

#[tokio::test(start_paused = true)]
async fn a_hint_lengthens_the_wait_and_uses_up_a_try() {
    assert_eq!(hinted(EXACT, 7_000).await, (vec![7_000, 7_000], Reason::Exhausted));
    assert_eq!(hinted(EXACT, 150).await, (vec![150, 200], Reason::Exhausted));
    assert_eq!(hinted(EXACT, 0).await, (vec![100, 200], Reason::Exhausted));
}

#[tokio::test(start_paused = true)]
async fn a_hint_over_a_limit_ends_the_call_at_once() {
    assert_eq!(hinted(EXACT, 60_000).await, (vec![60_000, 60_000], Reason::Exhausted));
    assert_eq!(hinted(EXACT, 60_001).await, (vec![], Reason::WaitTooLong));
    assert_eq!(hinted(EXACT, u64::MAX).await, (vec![], Reason::WaitTooLong));
    assert_eq!(hinted(EXACT.max_elapsed_ms(999), 1_000).await, (vec![], Reason::OutOfTime));
    let unlimited = EXACT.unlimited().max_elapsed_ms(200_000);
    assert_eq!(hinted(unlimited, 90_000).await, (vec![90_000, 90_000], Reason::OutOfTime));
}

#[tokio::test(start_paused = true)]
async fn jitter_adds_up_to_a_tenth_to_a_hint_even_at_max_hint() {
    let policy = Policy::new().tries(400).base_ms(1).factor(1.0);
    for (policy, most) in
        [(policy, 1_100), (policy.max_wait_ms(1_000), 1_100), (policy.jitter_ms(30), 1_030)]
    {
        let (gaps, _) = hinted(policy, 1_000).await;
        assert!(gaps.iter().all(|gap| (1_000..=most).contains(gap)), "{gaps:?}");
        assert!(
            gaps.iter().any(|gap| *gap > most - 10) && gaps.iter().any(|gap| *gap < 1_010),
            "{gaps:?}"
        );
    }
    assert_eq!(hinted(policy.max_elapsed_ms(1_000), 1_000).await, (vec![1_000], Reason::OutOfTime));
}

#[tokio::test(start_paused = true)]
async fn concurrent_calls_count_their_own_attempts() {
    #[retry(attempt = n, keep(seen))]
    async fn run(seen: &mut Vec<u32>) -> Option<()> {
        seen.push(n);
        None
    }
    let (mut a, mut b) = (Vec::new(), Vec::new());
    tokio::join!(run(&mut a), run(&mut b));
    assert_eq!((a, b), (vec![1, 2, 3], vec![1, 2, 3]));
}

#[tokio::test(start_paused = true)]
async fn the_closure_forms() {
    let job = Job::failing(2);
    assert_eq!((send(EXACT.run(|| job.call_taking(1))).await, job.gaps()), (Ok(3), vec![101, 201]));
    let job = Job::down();
    assert_eq!(EXACT.run(|| async { job.call().ok() }).await, None);
    assert_eq!(
        send(EXACT.run_when(|| job.call_taking(1), |error| error.0 < 5)).await,
        Err(Failed(5))
    );
    let job = Job::down();
    assert_eq!(EXACT.run_when(|| job.call_taking(0), before_the_second).await, Err(Failed(2)));

    let spawned = tokio::spawn(async move {
        let call = || async { Ok::<_, Box<dyn Error>>(job.call()?) };
        let result = EXACT.run_when(call, |_| Verdict::After(ms(700))).await;
        (result.is_err(), job.gaps())
    });
    assert_eq!(spawned.await.unwrap(), (true, vec![100, 0, 700, 700]));
}

#[tokio::test(start_paused = true)]
async fn max_hint_lets_a_server_ask_for_more_than_max_wait_or_less() {
    let policy = EXACT.max_wait_ms(200).max_hint_ms(90_000);
    assert_eq!(hinted(policy, 90_000).await, (vec![90_000, 90_000], Reason::Exhausted));
    assert_eq!(hinted(policy, 90_001).await, (vec![], Reason::WaitTooLong));
    assert_eq!(hinted(EXACT.max_hint_ms(50), 51).await, (vec![], Reason::WaitTooLong));
}

#[tokio::test(start_paused = true)]
async fn unlimited_tries_wait_max_hint_for_an_epoch_time() {
    const EPOCH_TIME: Verdict = Verdict::After(ms(1_800_000_000_000));
    #[retry(tries = "unlimited", jitter = "none", when = |_| EPOCH_TIME)]
    async fn by_default(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(tries = "unlimited", max_hint_ms = 5_000, when = |_| Verdict::Exactly(Duration::MAX))]
    async fn limited(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    let job = Job::failing(1);
    assert_eq!((by_default(&job).await, job.gaps()), (Ok(2), vec![3_600_000]));
    let job = Job::failing(1);
    assert_eq!((limited(&job).await, job.gaps()), (Ok(2), vec![5_000]));
}

#[tokio::test(start_paused = true)]
async fn exactly_replaces_the_wait_and_busy_leaves_it() {
    let gaps = async |policy: Policy, verdict: Verdict| {
        let job = Job::down();
        policy.run_when(|| job.call_taking(0), |_| verdict).await.unwrap_err();
        job.gaps()
    };
    assert_eq!(gaps(Policy::new().base_ms(5_000), Verdict::Exactly(ms(700))).await, [700, 700]);
    assert_eq!(gaps(EXACT, Verdict::BUSY).await, [100, 200]);
}
