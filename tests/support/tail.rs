//! A server with a slow tail, and callers that time it. The outage benchmark uses them too.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use futures_util::stream::{self, FuturesUnordered, StreamExt};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use rand_distr::LogNormal;
use tokio::time::{Instant, sleep, sleep_until};

/// Draws the milliseconds that one reply takes.
pub type Replies = fn(&mut SmallRng) -> f64;

/// About 10 ms, and 1 % stall for 1 to 2 s.
pub const SLOW_TAIL: Replies = |rng| stall(rng, 0.01).unwrap_or_else(|| about(rng, 10.0, 0.3));
/// The same, after the usual reply has become ten times slower.
pub const ALL_SLOW: Replies = |rng| stall(rng, 0.01).unwrap_or_else(|| about(rng, 100.0, 0.3));
/// Half the replies come from a cache, so none takes the median time.
pub const CACHED: Replies = |rng| {
    let usual = if rng.random_bool(0.5) { 2.0 } else { 40.0 };
    stall(rng, 0.005).unwrap_or_else(|| about(rng, usual, 0.2))
};
/// A Pareto tail, with no gap between usual and stalled.
pub const HEAVY_TAIL: Replies = |rng| 5.0 / (1.0 - rng.random::<f64>()).powf(1.0 / 1.2);

pub fn about(rng: &mut SmallRng, median: f64, sigma: f64) -> f64 {
    rng.sample(LogNormal::new(median.ln(), sigma).unwrap())
}

pub fn stall(rng: &mut SmallRng, share: f64) -> Option<f64> {
    rng.random_bool(share).then(|| rng.random_range(1_000.0..2_000.0))
}

pub struct Server {
    replies: Mutex<(Replies, SmallRng)>,
    requests: AtomicUsize,
}

#[derive(Clone, Copy, Debug)]
pub enum Load {
    /// Each makes its next call when its last has ended.
    Workers(usize),
    /// This many calls begin together, when the last batch has ended.
    Batches(usize),
    /// Calls begin at this pace, however many are running.
    PerSecond(u32),
}

impl Server {
    pub fn new(replies: Replies, seed: u64) -> Self {
        Self { replies: Mutex::new((replies, SmallRng::seed_from_u64(seed))), requests: 0.into() }
    }

    pub fn change_to(&self, replies: Replies) {
        self.replies.lock().unwrap().0 = replies;
    }

    pub async fn request(&self) {
        self.requests.fetch_add(1, Relaxed);
        let ms = {
            let (replies, rng) = &mut *self.replies.lock().unwrap();
            replies(rng)
        };
        sleep(Duration::from_secs_f64(ms / 1e3)).await;
    }

    /// Times `calls` runs of `call`, which sends its requests to this server.
    pub async fn measure<F: Future>(
        &self,
        load: Load,
        calls: usize,
        call: impl Fn() -> F,
    ) -> Report {
        let (began, requests_before) = (Instant::now(), self.requests.load(Relaxed));
        let timed = async |_| {
            let began = Instant::now();
            call().await;
            began.elapsed()
        };
        let mut times = Vec::new();
        match load {
            Load::Workers(workers) => {
                times = stream::iter(0..calls).map(timed).buffer_unordered(workers).collect().await;
            }
            Load::Batches(size) => {
                for first in (0..calls).step_by(size) {
                    let batch = FuturesUnordered::from_iter((first..calls).take(size).map(timed));
                    times.extend(batch.collect::<Vec<_>>().await);
                }
            }
            Load::PerSecond(rate) => {
                let due = |call: usize| began + Duration::from_secs(call as u64) / rate;
                let arrivals = stream::iter(0..calls).then(async |call| {
                    sleep_until(due(call)).await;
                    call
                });
                times = arrivals.map(timed).buffer_unordered(calls).collect().await;
            }
        }
        times.sort();
        Report { duplicates: self.requests.load(Relaxed) - requests_before - calls, times }
    }
}

pub struct Report {
    times: Vec<Duration>,
    pub duplicates: usize,
}

impl Report {
    /// In milliseconds.
    pub fn percentile(&self, percent: f64) -> f64 {
        let rank = (self.times.len() as f64 * percent / 100.0).ceil() as usize;
        self.times[rank - 1].as_secs_f64() * 1e3
    }

    /// Duplicates for each call.
    pub fn extra_load(&self) -> f64 {
        self.duplicates as f64 / self.times.len() as f64
    }
}
