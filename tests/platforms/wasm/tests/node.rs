//! The default timer on the JavaScript host's real clock.

use std::collections::HashSet;
use std::future::{pending, ready};
use std::io::{self, ErrorKind};
use std::time::Duration;

use gloo_timers::future::TimeoutFuture;
use retry_core::{Breaker, Hedge, Policy, Reason, Throttle, retry, retrying};
use wasm_bindgen_test::wasm_bindgen_test;
use web_time::Instant;

const fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

/// Node counts timers in whole milliseconds, so each can fire up to two early.
#[track_caller]
fn assert_waited(start: Instant, timers_ms: &[u64]) {
    let least = ms(timers_ms.iter().map(|timer| timer - 2).sum());
    assert!(start.elapsed() >= least, "{:?} is under {least:?}", start.elapsed());
}

#[wasm_bindgen_test]
async fn waits_between_attempts() {
    #[retry(tries = 4, base_ms = 20, jitter = "none", attempt = n)]
    async fn fails_twice() -> Option<u32> {
        (n == 3).then_some(n)
    }

    let start = Instant::now();
    assert_eq!(fails_twice().await, Some(3));
    assert_waited(start, &[20, 40]);
}

#[wasm_bindgen_test]
async fn the_closure_form_waits_too() {
    let mut replies = [None, Some(7)].into_iter();
    let start = Instant::now();
    assert_eq!(Policy::new().base_ms(20).run(|| ready(replies.next().flatten())).await, Some(7));
    assert_waited(start, &[20]);
}

#[wasm_bindgen_test]
async fn jitter_varies_within_its_range() {
    #[retry(
        tries = 9,
        backoff = "fixed",
        base_ms = 2,
        jitter = "spread",
        on_retry = |_, retry| waits.push(retry.wait),
    )]
    async fn down(waits: &mut Vec<Duration>) -> Option<()> {
        None
    }

    let mut waits = Vec::new();
    assert_eq!(down(&mut waits).await, None);
    assert!(waits.iter().all(|wait| (ms(2)..=ms(3)).contains(wait)), "{waits:?}");
    assert!(HashSet::<_>::from_iter(&waits).len() > 1, "{waits:?}");
}

#[wasm_bindgen_test]
async fn a_timeout_drops_each_attempt_that_hangs() {
    #[retry(base_ms = 0, timeout_ms = 20, attempt = n)]
    async fn hangs(times: u32) -> io::Result<u32> {
        if n <= times { pending().await } else { Ok(n) }
    }

    let start = Instant::now();
    assert_eq!(hangs(2).await.unwrap(), 3);
    assert_waited(start, &[20, 20]);
    assert_eq!(hangs(3).await.unwrap_err().kind(), ErrorKind::TimedOut);
}

#[wasm_bindgen_test]
async fn a_timeout_too_long_for_set_timeout_does_not_ring_at_once() {
    #[retry(tries = 1, timeout = ms(1 << 31))]
    async fn slow() -> Option<u32> {
        TimeoutFuture::new(20).await;
        Some(7)
    }

    assert_eq!(slow().await, Some(7));
}

#[wasm_bindgen_test]
async fn a_deadline_drops_the_attempt_and_ends_the_call() {
    #[retry(
        tries = "unlimited",
        deadline_ms = 30,
        give_up = |error, info| Ok((error.kind(), info.attempts, info.reason)),
    )]
    async fn hangs() -> io::Result<(ErrorKind, u32, Reason)> {
        pending().await
    }

    let start = Instant::now();
    assert_eq!(hangs().await.unwrap(), (ErrorKind::TimedOut, 1, Reason::OutOfTime));
    assert_waited(start, &[30]);
}

#[wasm_bindgen_test]
async fn max_elapsed_counts_the_time_that_attempts_take() {
    #[retry(base_ms = 1, max_elapsed_ms = 20, give_up = |_, info| Some((info.attempts, info.reason)))]
    async fn slow_to_fail() -> Option<(u32, Reason)> {
        TimeoutFuture::new(40).await;
        None
    }

    assert_eq!(slow_to_fail().await, Some((1, Reason::OutOfTime)));
}

#[wasm_bindgen_test]
async fn an_inline_call_waits_too() {
    let start = Instant::now();
    assert_eq!(retrying!(base_ms = 20, attempt = n, ready((n == 2).then_some(n))).await, Some(2));
    assert_waited(start, &[20]);
}

#[wasm_bindgen_test]
async fn attempts_reads_the_hosts_clock() {
    let mut attempts = Policy::new().base_ms(1).max_elapsed_ms(20).attempts();
    TimeoutFuture::new(40).await;
    assert_eq!(attempts.failed(true).unwrap_err().reason, Reason::OutOfTime);
}

#[wasm_bindgen_test]
async fn a_throttle_spaces_calls() {
    let (throttle, start) = (Throttle::new().at_most(100.0), Instant::now());
    for _ in 0..20 {
        retrying!(when = |_| true, throttle = &throttle, ready(Some(()))).await.unwrap();
    }
    assert_waited(start, &[100]);
}

#[wasm_bindgen_test]
async fn a_breaker_opens() {
    let breaker = Breaker::new().failures(2);
    for pause_ms in [1_100, 0] {
        retrying!(tries = 1, when = |_| true, breaker = &breaker, ready(None::<()>)).await;
        TimeoutFuture::new(pause_ms).await;
    }
    assert!(breaker.is_open());
}

#[wasm_bindgen_test]
async fn a_hedge_overtakes_an_attempt_that_hangs() {
    let hedge = Hedge::new(1.0).after(ms(10));
    let call = retrying!(hedge = &hedge, attempt = n, async {
        if n == 1 { pending().await } else { Some(n) }
    });
    assert_eq!(call.await, Some(2));
}
