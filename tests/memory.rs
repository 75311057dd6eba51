//! Nothing allocates or leaks.

#[path = "support/heap.rs"]
mod heap;
mod support;

use std::future::pending;
use std::sync::Arc;

use heap::measure;
use rand::RngExt;
use retry_core::{Breaker, Budget, Policy, Throttle, retry, retrying};
use support::{Failed, ms, sleep_ms};

static BUDGET: Budget = Budget::new(1.0, u32::MAX);

#[retry(tries = "unlimited", base_ms = base_ms, attempt = n)]
async fn plain(failures: u32, base_ms: u64) -> Option<u32> {
    (n > failures).then_some(n)
}

#[retry(
    tries = 9, timeout_ms = 50, deadline_ms = 1_000_000, cancel = pending::<()>(), budget = &BUDGET, share_tries, log_error,
    when = |_| true, on_retry = async |_, _| sleep_ms(1).await, give_up = |error, _| Err(error), attempt = n,
)]
async fn every_key(failures: u32) -> Result<u32, Failed> {
    if n > failures { Ok(n) } else { Err(Failed(n)) }
}

#[test]
fn a_success_allocates_nothing() {
    let heap = measure(async {
        assert_eq!([plain(0, 1).await, Policy::new().run(|| plain(0, 1)).await], [Some(1); 2]);
        assert_eq!(every_key(0).await, Ok(1));
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
fn a_call_that_is_below_a_throttles_ceiling_allocates_nothing() {
    let (throttle, breaker) = (Throttle::new().at_most(100.0), Breaker::new());
    let heap = measure(async {
        for _ in 0..3 {
            let call =
                retrying!(when = |_| true, throttle = &throttle, breaker = &breaker, plain(0, 1));
            assert_eq!(call.await, Some(1));
            sleep_ms(20).await;
        }
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
#[cfg_attr(feature = "metrics", ignore = "the metrics crate allocates the labels of each event")]
fn a_retry_allocates_nothing() {
    let heap = measure(async {
        assert_eq!(plain(50, 1).await, Some(51));
        assert_eq!(every_key(99).await, Err(Failed(9)));
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
fn many_retries_need_no_more_memory_than_one() {
    let peak = |failures| {
        measure(async move { assert_eq!(plain(failures, 0).await, Some(failures + 1)) }).bytes_max
    };
    assert_eq!(peak(100_000), peak(1));
}

#[test]
fn calls_dropped_at_random_points_leak_nothing() {
    #[retry(
        tries = 5, base_ms = 5, timeout_ms = 8, deadline_ms = 90, cancel = sleep_ms(80), share_tries, clone(shared),
        on_retry = async |_, _| sleep_ms(3).await, give_up = async |error, _| { sleep_ms(3).await; Err(error) },
    )]
    async fn outer(shared: Arc<()>, attempt_ms: u64) -> std::io::Result<()> {
        let held = vec![shared];
        plain(1, 2).await;
        sleep_ms(attempt_ms).await;
        Err(std::io::Error::other(format!("{held:?}")))
    }
    let (mut rng, shared) = (support::random::seeded(10), Arc::new(()));
    let mut dropped = 0;
    let heap = measure(async {
        for _ in 0..2_000 {
            let call = outer(shared.clone(), rng.random_range(0..10));
            dropped +=
                u32::from(tokio::time::timeout(ms(rng.random_range(0..100)), call).await.is_err());
        }
    });
    assert!((500..2_000).contains(&dropped), "{dropped} calls were dropped");
    assert_eq!((Arc::strong_count(&shared), heap.bytes_current), (1, 0));
}
