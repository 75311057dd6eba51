//! `max_elapsed`, `reset_after`, `timeout` and `deadline`.

mod support;

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use retry_core::{Policy, Reason, TimedOut, retry};
use support::{Failed, Job, TIMED_OUT, ms, send, sleep_ms};

/// Runs attempts of `$attempt_ms` that all fail, and gives the calls, the time, the error and the reason.
macro_rules! failing {
    ($attempt_ms:expr; $($keys:tt)*) => {{
        #[retry(give_up = |error, info| Ok((error, info.reason)), $($keys)*)]
        async fn run(job: &Job) -> Result<(Failed, Reason), Failed> {
            Err(job.call_taking($attempt_ms).await.unwrap_err())
        }
        let job = Job::down();
        let (error, reason) = send(run(&job)).await.unwrap();
        (job.calls(), job.age(), error, reason)
    }};
}

const STEADY: Policy = Policy::new().unlimited().backoff(retry_core::Backoff::Fixed);
const HUNG: u64 = 1_000_000;

#[tokio::test(start_paused = true)]
async fn max_elapsed_counts_attempts_and_never_sleeps_past_the_limit() {
    assert_eq!(
        failing!(400; policy = STEADY, max_elapsed_ms = 950),
        (2, 900, Failed(2), Reason::OutOfTime)
    );
    assert_eq!(
        failing!(0; tries = 9, base_ms = 4_000, jitter = "none", max_elapsed = ms(10_000)),
        (2, 4_000, Failed(2), Reason::OutOfTime)
    );
    assert_eq!(
        failing!(0; policy = STEADY, max_elapsed_ms = 200),
        (3, 200, Failed(3), Reason::OutOfTime)
    );
    assert_eq!(
        failing!(60; base_ms = 0, tries = 9, max_elapsed_ms = 100),
        (2, 120, Failed(2), Reason::OutOfTime)
    );
}

#[tokio::test(start_paused = true)]
async fn none_means_no_limit_even_over_a_policy() {
    const SHORT: Policy = STEADY.tries(3).max_elapsed_ms(1).reset_after_ms(1);
    assert_eq!(
        failing!(400; policy = SHORT, max_elapsed = None, reset_after = None, timeout = None, deadline = None),
        (3, 1_400, Failed(3), Reason::Exhausted)
    );
    assert_eq!(
        failing!(400; tries = 1, timeout = Duration::ZERO),
        (1, 400, Failed(1), Reason::Exhausted)
    );
    assert_eq!(
        failing!(400; tries = 1, timeout = Duration::MAX, deadline = Duration::MAX),
        (1, 400, Failed(1), Reason::Exhausted)
    );
    assert_eq!(
        failing!(400; timeout = Duration::ZERO, deadline_ms = 50),
        (1, 50, TIMED_OUT, Reason::OutOfTime)
    );
}

#[tokio::test(start_paused = true)]
async fn a_timeout_drops_each_slow_attempt_and_when_judges_it() {
    assert_eq!(
        failing!(HUNG; backoff = "fixed", timeout_ms = 30),
        (3, 290, TIMED_OUT, Reason::Exhausted)
    );
    assert_eq!(
        failing!(HUNG; timeout = Some(ms(30)), when = |error| *error != TIMED_OUT),
        (1, 30, TIMED_OUT, Reason::Permanent)
    );
    assert_eq!(
        failing!(30; tries = 1, timeout_ms = 30),
        (1, 30, Failed(1), Reason::Exhausted),
        "a tie goes to the attempt"
    );
}

#[tokio::test(start_paused = true)]
async fn a_deadline_drops_a_hung_attempt_and_the_earliest_limit_wins() {
    assert_eq!(failing!(HUNG; deadline_ms = 100), (1, 100, TIMED_OUT, Reason::OutOfTime));
    assert_eq!(
        failing!(HUNG; tries = 1, deadline_ms = 100, when = |_| false),
        (1, 100, TIMED_OUT, Reason::OutOfTime)
    );
    assert_eq!(
        failing!(400; policy = STEADY, deadline_ms = 950),
        (2, 900, Failed(2), Reason::OutOfTime)
    );
    assert_eq!(
        failing!(HUNG; policy = STEADY, timeout_ms = 200, deadline_ms = 450),
        (2, 450, TIMED_OUT, Reason::OutOfTime)
    );
    assert_eq!(
        failing!(HUNG; tries = 1, timeout_ms = 200, deadline_ms = 450),
        (1, 200, TIMED_OUT, Reason::Exhausted)
    );
    assert_eq!(
        failing!(400; policy = STEADY, max_elapsed_ms = 10, deadline_ms = 950),
        (1, 400, Failed(1), Reason::OutOfTime)
    );
    assert_eq!(
        failing!(0; policy = STEADY, max_elapsed_ms = 950, deadline_ms = 150),
        (2, 100, Failed(2), Reason::OutOfTime)
    );
}

#[tokio::test(start_paused = true)]
async fn time_in_a_hook_counts() {
    assert_eq!(
        failing!(10; policy = STEADY, deadline_ms = 500, on_retry = async |_, _| sleep_ms(HUNG).await),
        (1, 500, TIMED_OUT, Reason::OutOfTime)
    );
    assert_eq!(
        failing!(0; policy = STEADY, max_elapsed_ms = 500, on_retry = async |_, _| sleep_ms(401).await),
        (1, 401, Failed(1), Reason::OutOfTime)
    );
    assert_eq!(
        failing!(0; policy = STEADY, max_elapsed_ms = 500, on_retry = async |_, _| sleep_ms(400).await),
        (2, 500, Failed(2), Reason::OutOfTime)
    );
    assert_eq!(
        failing!(0; backoff = "fixed", timeout_ms = 5, on_retry = async |_, _| sleep_ms(50).await),
        (3, 300, Failed(3), Reason::Exhausted),
        "a timeout is for attempts only"
    );
}

#[tokio::test(start_paused = true)]
async fn give_up_may_outlast_the_deadline() {
    #[retry(deadline_ms = 100, give_up = async |_, _| cache.call_taking(50).await)]
    async fn run(job: &Job, cache: &Job) -> Result<u32, Failed> {
        job.call_taking(HUNG).await
    }
    let job = Job::down();
    assert_eq!((run(&job, &Job::failing(0)).await, job.age()), (Ok(1), 150));
}

#[tokio::test(start_paused = true)]
async fn a_healthy_attempt_starts_the_count_and_the_backoff_afresh() {
    #[retry(tries = 4, base_ms = 1_000, jitter = "none", reset_after_ms = 900, attempt = n, keep(seen))]
    async fn connect(job: &Job, seen: &mut Vec<u32>) -> Result<u32, Failed> {
        seen.push(n);
        job.call_taking([0, 899, 0, 900, 0, 0, 0][job.calls()]).await
    }
    let (job, mut seen) = (Job::down(), Vec::new());
    assert_eq!(connect(&job, &mut seen).await, Err(Failed(7)));
    assert_eq!(job.gaps(), [1_000, 899 + 2_000, 4_000, 900 + 1_000, 2_000, 4_000]);
    assert_eq!(seen, [1, 2, 3, 4, 2, 3, 4]);
    assert_eq!(
        failing!(400; tries = 2, backoff = "fixed", reset_after = ms(400), max_elapsed_ms = 1_450),
        (3, 1_400, Failed(3), Reason::OutOfTime),
        "the time limit does not start afresh"
    );
}

#[tokio::test(start_paused = true)]
async fn timed_out_converts_into_the_usual_errors() {
    #[retry(timeout_ms = 1)]
    async fn hang<E: From<TimedOut>>() -> Result<(), E> {
        std::future::pending().await
    }
    #[retry(timeout_ms = 1)]
    async fn option() -> Option<()> {
        std::future::pending().await
    }
    let error = hang::<io::Error>().await.unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string()),
        (io::ErrorKind::TimedOut, "the attempt timed out".into())
    );
    assert!(send(hang::<Box<dyn std::error::Error>>()).await.unwrap_err().is::<TimedOut>());
    assert!(hang::<anyhow::Error>().await.unwrap_err().is::<TimedOut>());
    assert_eq!(option().await, None);
}

#[tokio::test]
async fn a_timeout_fires_on_an_attempt_that_uses_up_its_cooperative_budget() {
    #[retry(tries = 1, timeout_ms = 5)]
    async fn busy() -> Result<(), TimedOut> {
        let started = std::time::Instant::now();
        while started.elapsed() < Duration::from_secs(10) {
            tokio::task::coop::consume_budget().await;
        }
        Ok(())
    }
    assert_eq!(busy().await, Err(TimedOut));
}

#[tokio::test(start_paused = true)]
async fn an_attempt_that_timed_out_is_never_healthy() {
    assert_eq!(
        failing!(HUNG; tries = 3, backoff = "fixed", timeout_ms = 5_000, reset_after_ms = 1_000),
        (3, 15_200, TIMED_OUT, Reason::Exhausted)
    );
}

#[tokio::test(start_paused = true)]
async fn on_timeout_follows_each_dropped_attempt_and_comes_before_when() {
    #[retry(
        tries = 3,
        timeout_ms = 5,
        keep(steps),
        on_timeout = || steps.push("repair"),
        when = |_| { steps.push("when"); true },
        attempt = n,
    )]
    async fn run(steps: &mut Vec<&str>) -> Result<(), Failed> {
        steps.push("attempt");
        sleep_ms(if n == 2 { 1 } else { HUNG }).await;
        Err(Failed(n))
    }
    let mut steps = Vec::new();
    assert_eq!(send(run(&mut steps)).await, Err(TIMED_OUT));
    assert_eq!(steps.join(" "), "attempt repair when attempt when attempt repair when");
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_the_deadline_left_mid_reply_is_not_used_again() {
    /// Echoes each question. The reply to 1 is slow.
    #[derive(Default)]
    struct Connection(VecDeque<u32>);

    #[retry(deadline_ms = 100, keep(connection), on_timeout = || *connection = Connection::default())]
    async fn ask(connection: &mut Connection, question: u32) -> Option<u32> {
        connection.0.push_back(question);
        sleep_ms(if question == 1 { 150 } else { 1 }).await;
        connection.0.pop_front()
    }
    let connection = &mut Connection::default();
    let replies = [ask(connection, 1).await, ask(connection, 2).await, ask(connection, 3).await];
    assert_eq!(replies, [None, Some(2), Some(3)]);
}

#[tokio::test(start_paused = true)]
async fn the_error_unit_can_time_out_and_other_code_still_infers_it() {
    #[retry(timeout_ms = 1)]
    async fn hang() -> Result<u8, ()> {
        std::future::pending().await
    }
    #[allow(clippy::redundant_closure_call, clippy::needless_question_mark)]
    fn unrelated() -> Result<u8, ()> {
        Ok((|| Ok(1))()?)
    }
    assert_eq!((hang().await, unrelated()), (Err(()), Ok(1)));
}
