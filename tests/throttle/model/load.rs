//! Makes a case's calls, and sums up how they went.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use retry_core::testing::Scope;
use retry_core::{Throttle, retry};
use tokio::task::JoinSet;

use super::api::{Api, Endpoint, Error, Fate, Request};
use super::cases::Case;

#[derive(Clone, Copy, Debug)]
pub enum Load {
    AllAtOnce,
    Pool,
}

impl Load {
    pub const BOTH: [Self; 2] = [Self::AllAtOnce, Self::Pool];

    pub fn workers(self, case: &Case) -> u32 {
        match self {
            Self::AllAtOnce => case.calls,
            Self::Pool => case.workers,
        }
    }
}

/// The most that an [`Outcome`] may show. No call may be lost.
#[derive(Clone, Copy)]
pub struct Target {
    pub refusals: f64,
    pub time: f64,
}

impl Target {
    pub const RATE_LIMIT: Self = Self { refusals: 0.03, time: 1.15 };
    pub const HARDER_LIMIT: Self = Self { refusals: 0.05, time: 1.3 };
    pub const SHARED_QUOTA: Self = Self { refusals: 0.05, time: 1.15 };
}

#[derive(Debug)]
pub struct Outcome {
    /// A share of the calls.
    pub lost: f64,
    /// Those after the first wave, as a share of the calls.
    pub refusals: f64,
    /// A multiple of the least that the limit allows.
    pub time: f64,
}

impl Outcome {
    pub fn of(case: &Case, requests: &[Request], seconds: f64) -> Self {
        let count = |fate| requests.iter().filter(|request| request.fate == fate).count() as u32;
        let share = |count| f64::from(count) / f64::from(case.calls);
        Self {
            lost: share(case.calls - count(Fate::Accepted)),
            refusals: share(count(Fate::Refused)),
            time: seconds / case.server.least_time(case.calls, count(Fate::FirstWave)),
        }
    }

    pub fn meets(&self, target: Target) -> bool {
        self.lost == 0.0 && self.refusals <= target.refusals && self.time <= target.time
    }
}

#[retry(tries = 6, base_ms = 500, when = Error::verdict, throttle = &throttle)]
pub async fn throttled(api: Arc<impl Endpoint>, throttle: Arc<Throttle>) -> Result<(), Error> {
    api.request().await
}

/// Each of the `workers` makes one call after another, with seeded jitter. Gives the failures.
pub async fn drive<F, E>(
    calls: u32,
    workers: u32,
    call: impl Fn() -> F + Send + Sync + 'static,
) -> u32
where
    F: Future<Output = Result<(), E>> + Send,
{
    let (shared, mut pool) = (Arc::new((call, AtomicU32::new(0))), JoinSet::new());
    for worker in 0..workers {
        let shared = shared.clone();
        pool.spawn(Scope::new().seed(worker.into()).keep_waits().run(async move {
            let ((call, begun), mut failures) = (&*shared, 0);
            while begun.fetch_add(1, Relaxed) < calls {
                failures += u32::from(call().await.is_err());
            }
            failures
        }));
    }
    pool.join_all().await.iter().map(|(failures, _)| failures).sum()
}

/// Splits the case evenly between `clients`, each with a throttle of its own. Gives the requests
/// of each too.
pub async fn run_throttled(case: &Case, load: Load, clients: u32) -> (Outcome, Vec<Vec<Request>>) {
    let (first, mut running) = (Api::new(&case.server), JoinSet::new());
    let (calls, workers) = (case.calls / clients, load.workers(case) / clients);
    for _ in 0..clients {
        let (api, throttle) = (first.neighbour(), Arc::new(Throttle::new()));
        running.spawn(async move {
            let used = api.clone();
            drive(calls, workers, move || throttled(used.clone(), throttle.clone())).await;
            api.requests()
        });
    }
    let requests = running.join_all().await;
    (Outcome::of(case, &requests.concat(), first.age()), requests)
}

/// What the worst-served client has had when half of all the calls are in, where 1 is an even share.
pub fn least_share(clients: &[Vec<Request>]) -> f64 {
    let accepted = |requests: &Vec<Request>| -> Vec<f64> {
        let accepted = requests.iter().filter(|request| request.fate == Fate::Accepted);
        accepted.map(|request| request.arrived).collect()
    };
    let times: Vec<_> = clients.iter().map(accepted).collect();
    let mut all = times.concat();
    all.sort_by(f64::total_cmp);
    let half = all.len() / 2;
    let least = times.iter().map(|times| times.partition_point(|time| *time < all[half])).min();
    (least.unwrap_or(0) * clients.len()) as f64 / half as f64
}
