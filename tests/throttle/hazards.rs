//! What could leave a call waiting for ever, or send many at once.

use std::sync::Arc;
use std::time::Duration;

use retry_core::testing::Scope;
use retry_core::{Reason, Throttle, retry};
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::model::api::Error;
use crate::probe::{Probe, SECOND};

const REFUSED: Result<(), Error> = Err(Error::Refused(SECOND));

#[retry(tries = "unlimited", when = Error::verdict, throttle = &probe.throttle)]
async fn persist(probe: Arc<Probe>, caller: u32) -> Result<(), Error> {
    probe.request(caller)
}

#[tokio::test(start_paused = true)]
async fn a_spent_quota_ends_limited_calls_after_a_few_probes() {
    for hint in [Duration::ZERO, SECOND, 10 * SECOND] {
        let probe = Probe::new(Throttle::new());
        // The minute counts from the first refused probe, however old the throttle is.
        probe.refuse_one(hint).await;
        sleep(1_000 * SECOND).await;
        probe.answer(Err(Error::Refused(hint)));
        let results = probe.batch(1_000).await;
        let took = probe.age() - 1_000_000;
        assert!(results.iter().all(Result::is_err) && results.contains(&Err(Error::Rejected)));
        assert!((60_000..180_000).contains(&took), "{took} ms with {hint:?}");
        assert!((7..20).contains(&probe.times().len()), "{:?}", probe.times());
    }
}

#[tokio::test(start_paused = true)]
async fn unlimited_calls_outlast_a_spent_quota_and_hold_up_nobody() {
    let probe = Probe::new(Throttle::new());
    probe.answer(REFUSED);
    let patient = probe.spawn(100, persist);
    assert_eq!(probe.batch(100).await, [Err(Error::Rejected); 100]);
    assert!(probe.age() < 180_000, "{} ms", probe.age());
    assert_eq!(probe.times().last(), Some(&probe.age()), "they leave at the last refusal");

    sleep(3_600 * SECOND).await;
    assert!(probe.times().len() < 150, "{} requests", probe.times().len());
    probe.answer(Ok(()));
    let renewed = probe.age();
    assert_eq!(patient.join_all().await, [Ok(()); 100]);
    assert_eq!(probe.batch(100).await, [Ok(()); 100]);
    assert!(probe.age() - renewed < 60_000, "{} ms", probe.age() - renewed);
}

#[tokio::test(start_paused = true)]
async fn an_absurd_hint_pauses_only_for_max_hint() {
    let probe = Probe::new(Throttle::new());
    probe.refuse_one(Duration::MAX).await;
    probe.call(0).await.unwrap();
    assert_eq!(probe.times(), [30_000]);
}

#[tokio::test(start_paused = true)]
async fn dropped_waiters_use_no_turn() {
    let probe = Probe::at_most(1.0);
    probe.call(0).await.unwrap();
    let ahead = probe.park(1_000).await;
    let last = probe.spawn(1, persist);
    sleep(SECOND / 2).await;
    drop(ahead);
    assert_eq!(last.join_all().await, [Ok(())]);
    assert_eq!(probe.times(), [0, 1_000]);
}

#[tokio::test(start_paused = true)]
async fn unpolled_waiters_cost_no_more_than_their_turns_and_return_one_by_one() {
    for absent in [1, 4, 1_000] {
        let probe = Probe::at_most(10.0);
        probe.call(0).await.unwrap();
        let parked = probe.park(absent).await;
        probe.call(absent).await.unwrap();
        assert!(probe.age() <= u128::from(absent + 2) * 100, "{} ms", probe.age());

        sleep(10 * SECOND).await;
        for call in parked {
            call.await.unwrap();
        }
        assert!(probe.times().is_sorted_by(|a, b| b - a >= 100), "{:?}", probe.times());
    }
}

#[tokio::test(start_paused = true)]
async fn an_unpolled_waiter_does_not_hold_the_line_to_a_pace_that_has_since_risen() {
    let probe = Probe::new(Throttle::new());
    probe.refuse_one(SECOND).await;
    let ahead = probe.spawn(2_000, persist);
    sleep(SECOND / 2).await;
    let _absent = probe.park(1).await;
    probe.call(0).await.unwrap();
    // At the pace at which it joined, its turn was minutes away.
    assert!(probe.age() < 20_000, "{} ms", probe.age());
    assert_eq!(ahead.join_all().await, [Ok(()); 2_000]);
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_ends_every_wait_at_once() {
    #[retry(
        tries = "unlimited", when = Error::verdict, throttle = &probe.throttle,
        cancel = stop.cancelled(), give_up = |_, info| Ok(Some(info.reason)),
    )]
    async fn work(probe: Arc<Probe>, stop: CancellationToken) -> Result<Option<Reason>, Error> {
        probe.request(0).map(|()| None)
    }

    let (probe, stop) = (Probe::new(Throttle::new()), CancellationToken::new());
    probe.refuse_one(20 * SECOND).await;
    let calls = probe.spawn(1_000, |probe, _| work(probe, stop.clone()));
    sleep(SECOND).await;
    stop.cancel();
    assert_eq!(calls.join_all().await, [Ok(Some(Reason::Cancelled)); 1_000]);
    assert_eq!((probe.age(), probe.times().len()), (1_000, 0));
}

#[tokio::test(start_paused = true)]
async fn max_elapsed_ends_the_wait() {
    #[retry(
        max_elapsed_ms = 2_000, when = Error::verdict, throttle = &probe.throttle,
        give_up = |error, info| Ok(Some((error, info.reason))),
    )]
    async fn call(probe: &Probe) -> Result<Option<(Error, Reason)>, Error> {
        probe.request(0).map(|()| None)
    }

    let probe = Probe::new(Throttle::new());
    probe.refuse_one(20 * SECOND).await;
    assert_eq!(call(&probe).await, Ok(Some((Error::Rejected, Reason::Throttled))));
    assert_eq!(probe.age(), 2_000);
}

#[tokio::test(start_paused = true)]
async fn a_retry_waits_for_half_of_what_is_left_of_its_deadline() {
    #[retry(deadline_ms = 4_000, jitter = "none", when = Error::verdict, throttle = &probe.throttle)]
    async fn call(probe: &Probe) -> Result<(), Error> {
        sleep(SECOND * 9 / 10).await;
        Err(Error::TimedOut)
    }

    let probe = Probe::at_most(0.01);
    assert_eq!((call(&probe).await, probe.age()), (Err(Error::TimedOut), 1_000 + 1_500));
}

#[tokio::test(start_paused = true)]
async fn under_overload_every_turn_goes_to_a_call_that_can_meet_its_deadline() {
    #[retry(deadline_ms = 2_000, when = Error::verdict, throttle = &probe.throttle)]
    async fn call(probe: Arc<Probe>) -> Result<(), Error> {
        sleep(SECOND / 2).await;
        probe.request(0)
    }

    // Four times the limit, for 20 s.
    let (probe, mut calls) = (Probe::at_most(50.0), JoinSet::new());
    for _ in 0..4_000 {
        calls.spawn(call(probe.clone()));
        sleep(SECOND / 200).await;
    }
    let results = calls.join_all().await;
    let count = |wanted| results.iter().filter(|result| **result == wanted).count();
    assert!((1_000..1_060).contains(&count(Ok(()))), "{} succeeded", count(Ok(())));
    assert_eq!(count(Ok(())) + count(Err(Error::Rejected)), 4_000);
}

#[tokio::test(start_paused = true)]
async fn a_scope_that_skips_waits_neither_waits_for_it_nor_teaches_it() {
    let probe = Probe::new(Throttle::new());
    probe.answer(REFUSED);
    let (result, retries) = Scope::new().run(probe.call(0)).await;
    assert_eq!((result, retries.len()), (REFUSED, 5));
    probe.answer(Ok(()));
    probe.batch(10).await;

    probe.refuse_one(20 * SECOND).await;
    assert_eq!(Scope::new().run(probe.call(0)).await.0, Ok(()));
    assert_eq!(probe.age(), 0);
}

#[test]
fn it_outlives_runtimes_whose_clocks_differ() {
    let probe = Probe::new(Throttle::new());
    for ahead in [86_400 * SECOND, Duration::ZERO, 3_600 * SECOND, Duration::ZERO] {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_time().start_paused(true).build().unwrap().block_on(async {
            sleep(ahead).await;
            let began = tokio::time::Instant::now();
            assert_eq!(probe.batch(5).await, [Ok(()); 5]);
            assert!(began.elapsed() < 30 * SECOND, "{:?}", began.elapsed());

            // The runtime ends with these still in line.
            probe.refuse_one(5 * SECOND).await;
            probe.spawn(100, persist).detach_all();
            sleep(SECOND).await;
        });
    }
}
