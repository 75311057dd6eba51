//! Waits and time limits on smol's real timer.

use std::collections::HashSet;
use std::future::pending;
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use retry_core::{Reason, retry};
use smol::block_on;
use smol_consumer::Smol;

const fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

#[test]
fn a_spawned_task_waits_between_attempts() {
    #[retry(timer = Smol, tries = 4, base_ms = 10, jitter = "none", attempt = n)]
    async fn fails_twice() -> Option<u32> {
        (n == 3).then_some(n)
    }

    let start = Instant::now();
    assert_eq!(block_on(smol::spawn(fails_twice())), Some(3));
    assert!(start.elapsed() >= ms(10 + 20));
}

#[test]
fn jitter_varies_with_no_seed_from_the_timer() {
    #[retry(
        timer = Smol,
        tries = 9,
        backoff = "fixed",
        base_ms = 2,
        jitter = "full",
        on_retry = |_, retry| waits.push(retry.wait),
    )]
    async fn down(waits: &mut Vec<Duration>) -> Option<()> {
        None
    }

    let mut waits = Vec::new();
    assert_eq!(block_on(down(&mut waits)), None);
    assert!(waits.iter().all(|wait| *wait <= ms(2)), "{waits:?}");
    assert!(HashSet::<_>::from_iter(&waits).len() > 1, "{waits:?}");
}

#[test]
fn a_timeout_drops_each_attempt_that_hangs() {
    #[retry(timer = Smol, base_ms = 0, timeout_ms = 10, attempt = n)]
    async fn hangs(times: u32) -> io::Result<u32> {
        if n <= times { pending().await } else { Ok(n) }
    }

    let start = Instant::now();
    assert_eq!(block_on(hangs(2)).unwrap(), 3);
    assert!(start.elapsed() >= ms(20));
    assert_eq!(block_on(hangs(3)).unwrap_err().kind(), ErrorKind::TimedOut);
}

#[test]
fn a_deadline_drops_the_attempt_and_ends_the_call() {
    #[retry(
        timer = Smol,
        tries = "unlimited",
        deadline_ms = 30,
        give_up = |error, info| Ok((error.kind(), info.attempts, info.reason)),
    )]
    async fn hangs() -> io::Result<(ErrorKind, u32, Reason)> {
        pending().await
    }

    let start = Instant::now();
    assert_eq!(block_on(hangs()).unwrap(), (ErrorKind::TimedOut, 1, Reason::OutOfTime));
    assert!(start.elapsed() >= ms(30));
}

#[test]
fn an_inner_function_starts_no_wait_past_the_outer_deadline() {
    #[retry(timer = Smol, tries = 1, deadline_ms = 20_000)]
    async fn outer(inner_wait: Duration) -> io::Result<(u32, Reason)> {
        inner(inner_wait).await
    }

    #[retry(timer = Smol, base = wait, give_up = |_, info| Ok((info.attempts, info.reason)))]
    async fn inner(wait: Duration) -> io::Result<(u32, Reason)> {
        Err(ErrorKind::ConnectionRefused.into())
    }

    assert_eq!(block_on(outer(ms(1))).unwrap(), (3, Reason::Exhausted));
    assert_eq!(block_on(outer(ms(30_000))).unwrap(), (1, Reason::OutOfTime));
}

#[test]
fn a_blocking_function_waits_for_an_async_timer() {
    #[retry(blocking, timer = Smol, base_ms = 10, jitter = "none", attempt = n)]
    fn fails_twice() -> Option<u32> {
        (n == 3).then_some(n)
    }

    let start = Instant::now();
    assert_eq!(fails_twice(), Some(3));
    assert!(start.elapsed() >= ms(10 + 20));
}
