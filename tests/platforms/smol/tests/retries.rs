//! Waits and time limits on async-io's real timer.

use std::collections::HashSet;
use std::future::pending;
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use retry_core::{AsyncIo, Reason, Throttle, retry, retrying};
use smol::block_on;

const fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

#[test]
fn a_spawned_task_waits_between_attempts() {
    #[retry(timer = AsyncIo, tries = 4, base_ms = 10, jitter = "none", attempt = n)]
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
        timer = AsyncIo,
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
    #[retry(timer = AsyncIo, base_ms = 0, timeout_ms = 10, attempt = n)]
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
        timer = AsyncIo,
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
fn an_inline_call_keeps_what_it_names() {
    let mut sent = Vec::new();
    let call = retrying!(timer = AsyncIo, base_ms = 1, attempt = n, keep(sent), async {
        sent.push(n);
        (n == 3).then_some(())
    });
    assert_eq!((block_on(call), sent), (Some(()), vec![1, 2, 3]));
}

#[test]
fn a_throttle_spaces_calls_with_the_timer() {
    #[retry(timer = AsyncIo, when = |_| true, throttle = throttle)]
    async fn send(throttle: &Throttle) -> io::Result<()> {
        Ok(())
    }

    let (throttle, start) = (Throttle::new().at_most(100.0), Instant::now());
    (0..20).for_each(|_| block_on(send(&throttle)).unwrap());
    assert!(start.elapsed() >= ms(100), "{:?}", start.elapsed());
}

#[test]
fn a_blocking_function_waits_for_an_async_timer() {
    #[retry(blocking, timer = AsyncIo, base_ms = 10, jitter = "none", attempt = n)]
    fn fails_twice() -> Option<u32> {
        (n == 3).then_some(n)
    }

    let start = Instant::now();
    assert_eq!(fails_twice(), Some(3));
    assert!(start.elapsed() >= ms(10 + 20));
}
