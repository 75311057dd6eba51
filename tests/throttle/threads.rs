//! Threads and tasks on one throttle, in real time. Only the least time is asserted.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use retry_core::{Throttle, retry};
use tokio::task::spawn_blocking;

use crate::model::api::Error;
use crate::probe::Probe;

#[retry(blocking, when = Error::verdict, throttle = &probe.throttle)]
fn call_blocking(probe: &Probe) -> Result<(), Error> {
    probe.request(0)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 8)]
async fn blocking_and_async_callers_share_one_pace() {
    let probe = Probe::at_most(2_000.0);
    let threads = probe.spawn(16, |probe, _| {
        spawn_blocking(move || (0..50).try_for_each(|_| call_blocking(&probe)))
    });
    assert_eq!(probe.batch(800).await, [Ok(()); 800]);
    assert!(threads.join_all().await.into_iter().all(|result| result.unwrap().is_ok()));

    let mut times = probe.times();
    times.sort_unstable();
    assert_eq!(times.len(), 1_600);
    assert!(times.iter().zip(0..).all(|(time, turn)| *time >= turn / 2), "{times:?}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 8)]
async fn many_threads_finish_while_others_are_refused_or_dropped() {
    #[retry(tries = "unlimited", base_ms = 1, when = Error::verdict, throttle = &probe.throttle)]
    async fn call(probe: Arc<Probe>, requests: Arc<AtomicU32>) -> Result<(), Error> {
        match requests.fetch_add(1, Relaxed) {
            0 | 500 | 501 => Err(Error::Refused(Duration::from_millis(5))),
            _ => Ok(()),
        }
    }

    let (probe, requests) = (Probe::new(Throttle::new().at_most(5_000.0)), Arc::default());
    let calls = probe.spawn(2_000, |probe, caller| {
        let patience = if caller % 2 == 0 { u64::from(caller % 100) } else { 600_000 };
        let call = tokio::time::timeout(
            Duration::from_millis(patience),
            call(probe, Arc::clone(&requests)),
        );
        async move { call.await.is_ok() || caller % 2 == 0 }
    });
    assert_eq!(calls.join_all().await, [true; 2_000]);
    assert!(format!("{:?}", probe.throttle).contains("waiting: 0"), "{:?}", probe.throttle);
}
