//! `progress`, and `Attempts`: the ways to start a count afresh. `tests/model.rs` has them too.

mod support;

use retry_core::{Attempts, Backoff, Jitter, Policy, Reason, Verdict, Waits, retry};
use support::{Failed, Job, TIMED_OUT, ms, send, sleep_ms};

/// Each attempt moves `offset` to the next of `reaches`, and fails.
#[retry(
    tries = 3,
    jitter = "none",
    max_elapsed_ms = 450,
    deadline_ms = deadline_ms,
    keep(offset),
    on_timeout = || (),
    progress = offset,
)]
async fn download(
    job: &Job,
    reaches: &[f64],
    mut offset: f64,
    deadline_ms: u64,
) -> Result<u32, Failed> {
    offset = reaches[job.calls().min(reaches.len() - 1)];
    job.call_taking(10).await
}

#[tokio::test(start_paused = true)]
async fn a_call_that_advances_outlasts_its_tries_and_max_elapsed() {
    let (job, reaches) = (Job::failing(500), Vec::from_iter((1..=500).map(f64::from)));
    assert_eq!(send(download(&job, &reaches, 0.0, u64::MAX)).await, Ok(501));
    assert_eq!(job.gaps(), [110; 500]);
}

#[tokio::test(start_paused = true)]
async fn only_a_new_highest_value_is_progress() {
    for (reaches, attempts) in [
        (&[0.0][..], 3),
        (&[5.0, 2.0, 5.0], 3),
        (&[0.0, 0.0, 1.0], 5),
        (&[f64::NAN, 1.0, f64::NAN], 4),
    ] {
        assert_eq!(download(&Job::down(), reaches, 0.0, u64::MAX).await, Err(Failed(attempts)));
    }
}

#[tokio::test(start_paused = true)]
async fn the_deadline_does_not_start_afresh() {
    let (job, reaches) = (Job::down(), Vec::from_iter((1..=99).map(f64::from)));
    assert_eq!((download(&job, &reaches, 0.0, 995).await, job.age()), (Err(TIMED_OUT), 995));
}

const EXACT: Policy = Policy::new().jitter(Jitter::None);

#[test]
fn attempts_and_waits_can_be_named_and_sent_and_need_no_runtime() {
    let (mut attempts, waits): (Attempts, Waits) = (EXACT.attempts(), EXACT.waits());
    let given = std::thread::spawn(move || {
        assert!(
            waits.eq([attempts.failed(true).unwrap(), attempts.failed(Verdict::Retry).unwrap()])
        );
        (attempts.failed(true).unwrap_err(), format!("{attempts:?} {:?}", EXACT.waits()))
    });
    let (info, printed) = given.join().unwrap();
    assert_eq!(anyhow::Error::from(info).to_string(), "gave up after attempt 3: exhausted");
    assert_eq!(
        printed,
        format!("Attempts {{ policy: {EXACT:?}, count: 3, .. }} Waits {{ policy: {EXACT:?}, .. }}")
    );
}

#[tokio::test(start_paused = true)]
async fn reset_starts_the_count_the_backoff_and_max_elapsed_afresh() {
    let mut attempts = EXACT.unlimited().max_elapsed_ms(1_000).attempts();
    assert_eq!([attempts.failed(true), attempts.failed(true)], [Ok(ms(100)), Ok(ms(200))]);
    sleep_ms(700).await;
    assert_eq!(
        (attempts.failed(true).unwrap_err().reason, attempts.count()),
        (Reason::OutOfTime, 3)
    );
    attempts.reset();
    assert_eq!((attempts.count(), attempts.failed(true)), (0, Ok(ms(100))));
}

#[tokio::test(start_paused = true)]
async fn the_wait_that_attempts_gave_is_no_part_of_the_next_attempt() {
    let mut attempts =
        EXACT.backoff(Backoff::Fixed).base_ms(5_000).reset_after_ms(1_000).attempts();
    for (runs_ms, count) in [(999, 2), (1_000, 1)] {
        let mut attempts = attempts.clone();
        tokio::time::sleep(attempts.failed(true).unwrap() + ms(runs_ms)).await;
        assert_eq!((attempts.failed(true).is_ok(), attempts.count()), (true, count));
    }
    assert_eq!(attempts.failed(false).unwrap_err().reason, Reason::Permanent);
}
