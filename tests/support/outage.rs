//! A server that goes down and returns, under steady calls. The outage benchmark uses it too.

use std::future::pending;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use futures_util::future::join;
use futures_util::stream::{FuturesUnordered, StreamExt};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use tokio::time::{Instant, sleep};

use crate::fault::Fault;

const REPLY_TIME: Duration = Duration::from_millis(10);
const BETWEEN_CALLS: Duration = Duration::from_millis(10);
const BEFORE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug)]
pub enum Health {
    Up,
    /// Gives this to every request.
    Failing(Fault),
    /// Is unavailable for this share of requests, at random.
    Flaky(f64),
    /// Never answers the requests that it gets now.
    Hung,
}

pub const DEAD: Health = Health::Failing(Fault::Unavailable);

pub struct Server(Mutex<State>);

struct State {
    health: Health,
    rng: SmallRng,
    requests: Vec<Instant>,
}

impl Server {
    pub fn new(health: Health, seed: u64) -> Self {
        Self(Mutex::new(State { health, rng: SmallRng::seed_from_u64(seed), requests: Vec::new() }))
    }

    pub fn set(&self, health: Health) {
        self.0.lock().unwrap().health = health;
    }

    /// When each request came.
    pub fn requests(&self) -> Vec<Instant> {
        self.0.lock().unwrap().requests.clone()
    }

    pub async fn request(&self) -> Result<(), Fault> {
        let Some(reply) = self.reply() else { return pending().await };
        sleep(REPLY_TIME).await;
        reply
    }

    fn reply(&self) -> Option<Result<(), Fault>> {
        let State { health, rng, requests } = &mut *self.0.lock().unwrap();
        requests.push(Instant::now());
        match *health {
            Health::Failing(fault) => Some(Err(fault)),
            Health::Flaky(share) if rng.random_bool(share) => Some(Err(Fault::Unavailable)),
            Health::Flaky(_) | Health::Up => Some(Ok(())),
            Health::Hung => None,
        }
    }

    /// Makes 100 calls a second. After 30 s the server is in `trouble` for `length`, and then up
    /// for as long.
    pub async fn go_through<F: Future<Output = Result<(), Fault>>>(
        &self,
        trouble: Health,
        length: Duration,
        call: impl Fn() -> F,
    ) -> Report {
        let outage = async {
            sleep(BEFORE).await;
            self.set(trouble);
            let began = Instant::now();
            sleep(length).await;
            self.set(Health::Up);
            began..Instant::now()
        };
        let count = (BEFORE + 2 * length).div_duration_f64(BETWEEN_CALLS) as u32;
        let calls = FuturesUnordered::from_iter((0..count).map(async |number| {
            sleep(BETWEEN_CALLS * number).await;
            let began = Instant::now();
            let outcome = call().await;
            Call { began, took: began.elapsed(), outcome }
        }));
        let (outage, calls) = join(outage, calls.collect()).await;
        Report { outage, calls, requests: self.requests() }
    }
}

struct Call {
    began: Instant,
    took: Duration,
    outcome: Result<(), Fault>,
}

pub struct Report {
    outage: Range<Instant>,
    calls: Vec<Call>,
    requests: Vec<Instant>,
}

impl Report {
    /// From the start of the outage to the first call that was rejected.
    pub fn opened_after(&self) -> Option<Duration> {
        self.rejected().map(|call| call.began - self.outage.start).min()
    }

    /// Requests for each call, from the first rejection to the end of the outage.
    pub fn load_while_open(&self) -> Option<f64> {
        let open = self.outage.start + self.opened_after()?..self.outage.end;
        let requests = self.requests.iter().filter(|time| open.contains(time)).count();
        let calls = self.calls.iter().filter(|call| open.contains(&call.began)).count();
        Some(requests as f64 / calls as f64)
    }

    pub fn slowest_rejection(&self) -> Option<Duration> {
        self.rejected().map(|call| call.took).max()
    }

    /// From the end of the outage to the start of the last call that failed.
    pub fn recovered_after(&self) -> Duration {
        let failed = self.calls.iter().filter(|call| call.outcome.is_err());
        failed.map(|call| call.began - self.outage.end).max().unwrap_or_default()
    }

    /// The share of the calls made during the outage that succeeded.
    pub fn successes(&self) -> f64 {
        let during = || self.calls.iter().filter(|call| self.outage.contains(&call.began));
        during().filter(|call| call.outcome.is_ok()).count() as f64 / during().count() as f64
    }

    fn rejected(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| call.outcome == Err(Fault::Rejected))
    }
}
