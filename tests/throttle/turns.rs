//! When a throttle paces, and who goes when.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use retry_core::Throttle;
use tokio::time::sleep;

use crate::model::api::Error;
use crate::probe::{Probe, SECOND};

#[tokio::test(start_paused = true)]
async fn other_failures_do_not_slow_it() {
    let probe = Probe::new(Throttle::default());
    for error in [Error::TimedOut, Error::Rejected] {
        assert_eq!(probe.call_once(Err(error)).await, Err(error));
    }
    probe.batch(100).await;
    assert_eq!(probe.times(), [0; 100]);
}

#[tokio::test(start_paused = true)]
async fn a_hint_pauses_everyone_and_then_they_go_one_by_one_in_order() {
    let probe = Probe::new(Throttle::new());
    probe.refuse_one(3 * SECOND).await;
    probe.batch(20).await;
    assert_eq!(probe.callers(), Vec::from_iter(0..20));
    assert_eq!(probe.times()[0], 3_000);
    assert!(probe.times().is_sorted_by(|a, b| a < b), "{:?}", probe.times());
}

#[tokio::test(start_paused = true)]
async fn it_opens_again_after_two_calm_minutes() {
    for (calm, is_open) in [(110 * SECOND, false), (125 * SECOND, true)] {
        let probe = Probe::new(Throttle::new());
        probe.refuse_one(SECOND).await;
        sleep(calm).await;
        probe.batch(10).await;
        assert_eq!(probe.age() == calm.as_millis(), is_open, "after {calm:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_ceiling_holds_from_the_start_and_idling_earns_no_burst() {
    let probe = Probe::at_most(10.0);
    probe.batch(3).await;
    sleep(1_000 * SECOND).await;
    probe.batch(3).await;
    assert_eq!(probe.times(), [0, 100, 200, 1_000_200, 1_000_300, 1_000_400]);
}

#[tokio::test(start_paused = true)]
async fn a_ceiling_holds_after_a_refusal() {
    let probe = Probe::at_most(10.0);
    probe.refuse_one(Duration::ZERO).await;
    probe.batch(500).await;
    let gaps: Vec<_> = probe.times().windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps[0] > 100 && gaps[498] == 100, "{gaps:?}");
    assert!(gaps.iter().all(|gap| *gap >= 99), "{gaps:?}");
}

#[tokio::test(start_paused = true)]
async fn a_pace_finer_than_the_timer_is_kept() {
    let probe = Probe::at_most(5_000.0);
    probe.batch(5_001).await;
    assert_eq!(probe.age(), 1_000);
}

#[tokio::test(start_paused = true)]
async fn a_turn_that_is_taken_3_ms_late_does_not_delay_the_next() {
    let probe = Probe::at_most(10.0);
    probe.call(0).await.unwrap();
    let late = probe.park(1).await.remove(0);
    sleep(Duration::from_millis(103)).await;
    late.await.unwrap();
    probe.call(1).await.unwrap();
    assert_eq!(probe.times(), [0, 103, 200]);
}

#[tokio::test(start_paused = true)]
async fn a_waiter_that_is_15_ms_late_keeps_its_turn() {
    let probe = Probe::at_most(10.0);
    probe.call(9).await.unwrap();
    let late = probe.park(1).await.remove(0);
    sleep(Duration::from_millis(115)).await;
    let (newcomer, late) = tokio::join!(biased; probe.call(1), late);
    assert_eq!((newcomer, late, probe.callers()), (Ok(()), Ok(()), vec![9, 0, 1]));
}

#[tokio::test(start_paused = true)]
async fn a_senseless_ceiling_is_none() {
    for per_second in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let probe = Probe::at_most(per_second);
        probe.batch(10).await;
        assert_eq!(probe.times(), [0; 10], "at most {per_second}");
    }
}

/// The most that any of 5,000 calls is polled.
async fn most_polls(probe: Arc<Probe>) -> u32 {
    let calls = probe.spawn(5_000, |probe, caller| async move {
        let (mut call, mut polls) = (pin!(probe.call(caller)), 0);
        let counted = poll_fn(|cx| {
            polls += 1;
            call.as_mut().poll(cx)
        });
        counted.await.unwrap();
        polls
    });
    calls.join_all().await.into_iter().max().unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_turn_wakes_one_task() {
    // To join the line, on becoming its first, and to go.
    assert_eq!(most_polls(Probe::at_most(50.0)).await, 3);

    // And once for each eightfold rise of the pace, of which there are three here.
    let learning = Probe::new(Throttle::new());
    learning.refuse_one(SECOND).await;
    assert_eq!(most_polls(learning).await, 6);
}

#[tokio::test(start_paused = true)]
async fn debug_shows_the_pace_and_the_line() {
    let probe = Probe::at_most(2.0);
    probe.call(0).await.unwrap();
    let _waiting = probe.park(3).await;
    assert_eq!(format!("{:?}", probe.throttle), "Throttle { per_second: 2.0, waiting: 3, .. }");
}
