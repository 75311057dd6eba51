//! The healthy calls whose cost is measured.

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use failsafe::futures::CircuitBreaker;
use futures_util::TryFutureExt;
use layered::Service;
use recloser::{AsyncRecloser, Recloser};
use retry_core::{Breaker, Hedge, retry, transient};
use tick::Clock;

use crate::job::{Job, Outcome, kilobyte, tiny};
use crate::measure::harness::{Case, Harness, real_time_runtime};
use crate::peers::{self, Always, DEFAULT_DELAY, TOWER_MIN_DATA_POINTS, TOWER_PERCENTILE};
use crate::settings::{SHARE, TRIES};

pub const OURS: &str = "`#[retry]` with `breaker`";
pub const RECLOSER: &str = "recloser";
pub const FAILSAFE: &str = "failsafe";

/// Fills the windows of those that learn.
const WARM_UP_CALLS: u32 = 1_100;

/// Makes a case for each thread. They all share one breaker or hedge.
pub struct Contender(Box<dyn Fn() -> Case + Sync>);

impl Contender {
    fn new<S: Sync + 'static, F: Future<Output = Outcome> + 'static>(
        name: &'static str,
        shared: S,
        call: impl Fn(&'static S, &'static Job) -> F + Copy + Sync + 'static,
    ) -> Self {
        let shared = &*Box::leak(Box::new(shared));
        let case = move || Case::asynchronous(name.into(), move |job| call(shared, job));
        Harness::new(&case(), 0).repeat(WARM_UP_CALLS);
        Self(Box::new(case))
    }

    pub fn case(&self) -> Case {
        self.0()
    }
}

#[retry(tries = TRIES, when = transient, breaker = breaker)]
async fn with_breaker(breaker: &Breaker, job: &Job) -> Outcome {
    tiny(job).await
}

#[retry(tries = TRIES, when = transient, hedge = hedge)]
async fn with_hedge(hedge: &Hedge, job: &Job) -> Outcome {
    suspending(job).await
}

/// Wakes its task, as I/O would. Seatbelt polls no attempt again without that.
async fn suspending(job: &Job) -> Outcome {
    let mut body = pin!(kilobyte(job));
    poll_fn(|cx| {
        let polled = body.as_mut().poll(cx);
        if polled.is_pending() {
            cx.waker().wake_by_ref();
        }
        polled
    })
    .await
}

fn rejected() -> io::Error {
    io::Error::other("rejected")
}

/// The first is the body alone, which is ready at once.
pub fn breakers() -> Vec<Contender> {
    let recloser = AsyncRecloser::from(Recloser::default());
    let seatbelt = peers::seatbelt_breaker(&real_clock(), peers::Tuning::Defaults, rejected, tiny);
    vec![
        Contender::new("a body that is ready", (), |(), job| tiny(job)),
        Contender::new(OURS, Breaker::new(), with_breaker),
        Contender::new(RECLOSER, recloser, |breaker, job| {
            breaker.call(tiny(job)).map_err(|error| match error {
                recloser::Error::Inner(error) => error,
                recloser::Error::Rejected => rejected(),
            })
        }),
        Contender::new(FAILSAFE, failsafe::Config::new().build(), |breaker, job| {
            breaker.call(tiny(job)).map_err(|error| match error {
                failsafe::Error::Inner(error) => error,
                failsafe::Error::Rejected => rejected(),
            })
        }),
        Contender::new("seatbelt's breaker", seatbelt, |service, job| service.execute(job)),
    ]
}

/// The first is the body alone. It suspends once, so that each hedge has to set its timer.
pub fn hedges() -> Vec<Contender> {
    let seatbelt = peers::seatbelt_hedging(&real_clock(), DEFAULT_DELAY, suspending);
    // Without these reply times it would do nothing for its first period.
    let tower = tower::hedge::Hedge::new_with_mock_latencies(
        tower::service_fn(suspending),
        Always,
        TOWER_MIN_DATA_POINTS,
        TOWER_PERCENTILE,
        Duration::from_secs(3_600),
        &[20; TOWER_MIN_DATA_POINTS as usize],
    );
    vec![
        Contender::new("a body that suspends", (), |(), job| suspending(job)),
        Contender::new("`#[retry]` with `hedge`", Hedge::new(SHARE), with_hedge),
        Contender::new("seatbelt's hedging", seatbelt, |service, job| service.execute(job)),
        Contender::new("tower's hedge", Mutex::new(tower), async |service, job| {
            peers::call_shared(service, job).await.map_err(io::Error::other)
        }),
    ]
}

/// No timer of a healthy call ends, so the runtime that would drive this clock need not run.
fn real_clock() -> Clock {
    let _context = Box::leak(Box::new(real_time_runtime())).enter();
    Clock::new_tokio()
}

pub fn all() -> Vec<Case> {
    breakers().iter().chain(&hedges()).map(Contender::case).collect()
}

pub fn find<'a>(cases: &'a [Case], name: &str) -> Result<&'a Case> {
    cases.iter().find(|case| case.name == name).with_context(|| format!("no case `{name}`"))
}
