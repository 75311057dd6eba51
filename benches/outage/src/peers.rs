//! The other crates' middleware, set up as their docs show.

use std::time::Duration;

use layered::{Execute, Service, Stack};
use seatbelt::breaker::{Breaker, HalfOpenMode};
use seatbelt::hedging::Hedging;
use seatbelt::{RecoveryInfo, ResilienceContext};
use tick::{Clock, ClockControl};

use crate::settings::SHARE;

/// Seatbelt's own.
pub const DEFAULT_DELAY: Duration = Duration::from_millis(500);
pub const TOWER_PERCENTILE: f32 = 1.0 - SHARE as f32;
pub const TOWER_MIN_DATA_POINTS: u64 = 100;

#[derive(Clone, Copy)]
pub enum Tuning {
    Defaults,
    /// Opens when half the calls fail, and closes after one good probe.
    LikeOurs,
}

pub fn seatbelt_breaker<In, T, E, F>(
    clock: &Clock,
    tuning: Tuning,
    rejected: fn() -> E,
    operation: impl Fn(In) -> F + Send + Sync + 'static,
) -> impl Service<In, Out = Result<T, E>> + 'static
where
    In: Send + 'static,
    T: Send + 'static,
    E: Send + 'static,
    F: Future<Output = Result<T, E>> + Send + 'static,
{
    let layer = Breaker::layer("breaker", &ResilienceContext::new(clock))
        .recovery_with(|outcome, _| recovery(outcome))
        .rejected_input_error(move |_, _| rejected());
    let layer = match tuning {
        Tuning::Defaults => layer,
        Tuning::LikeOurs => layer.failure_threshold(0.5).half_open_mode(HalfOpenMode::quick()),
    };
    (layer, Execute::new(operation)).into_service()
}

pub fn seatbelt_hedging<In, T, E, F>(
    clock: &Clock,
    delay: Duration,
    operation: impl Fn(In) -> F + Send + Sync + 'static,
) -> impl Service<In, Out = Result<T, E>> + 'static
where
    In: Clone + Send + 'static,
    T: Send + 'static,
    E: Send + 'static,
    F: Future<Output = Result<T, E>> + Send + 'static,
{
    let layer = Hedging::layer("hedging", &ResilienceContext::new(clock))
        .clone_input()
        .recovery_with(|outcome, _| recovery(outcome))
        .hedging_delay(delay);
    (layer, Execute::new(operation)).into_service()
}

fn recovery<T, E>(outcome: &Result<T, E>) -> RecoveryInfo {
    if outcome.is_ok() { RecoveryInfo::never() } else { RecoveryInfo::retry() }
}

/// Seatbelt reads the system's time. This clock follows tokio's paused one instead.
pub fn paused_clock() -> Clock {
    const TICK: Duration = Duration::from_millis(1);
    let control = ClockControl::new();
    let clock = control.to_clock();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(TICK).await;
            control.advance(TICK);
        }
    });
    clock
}

/// Lets tower's hedge repeat any request.
#[derive(Clone)]
pub struct Always;

impl<Request: Clone> tower::hedge::Policy<Request> for Always {
    fn clone_request(&self, request: &Request) -> Option<Request> {
        Some(request.clone())
    }

    fn can_retry(&self, _: &Request) -> bool {
        true
    }
}

/// Calls a tower service that concurrent calls share. Its hedge is not `Clone`.
pub async fn call_shared<S: tower::Service<R>, R>(
    service: &std::sync::Mutex<S>,
    request: R,
) -> Result<S::Response, S::Error> {
    let mut request = Some(request);
    let reply = std::future::poll_fn(|cx| {
        let mut service = service.lock().unwrap();
        service.poll_ready(cx).map_ok(|()| service.call(request.take().expect("one call")))
    });
    reply.await?.await
}
