//! A model of the adaptive retry mode of aws-smithy-runtime 1.17, under its retry behaviour 2.1.
//!
//! Every attempt takes a token from a bucket, whose rate follows TCP's CUBIC curve. Two things
//! favour the model over the SDK: it has no retry quota, which would end calls in the first wave,
//! and it takes any hint, where the SDK reads only its own header.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use tokio::time::{Instant, sleep};

use super::{BASE, TRIES, hint};
use crate::model::api::{Endpoint, Error};

const KEPT_AFTER_REFUSAL: f64 = 0.7;
const STEEPNESS: f64 = 0.4;
const WEIGHT_OF_NEW_SAMPLE: f64 = 0.8;
const LOWEST_RATE: f64 = 0.5;
const MOST_THAT_A_HINT_ADDS: Duration = Duration::from_secs(5);

pub struct Client {
    started: Instant,
    limiter: Mutex<Limiter>,
    random: Mutex<SmallRng>,
}

impl Client {
    pub fn new() -> Self {
        let meter = Meter { rate: LOWEST_RATE, since: 0.0, replies: 0 };
        let limiter = Limiter { meter, last_refusal: None, rate: 0.0, tokens: 0.0, filled: 0.0 };
        let random = SmallRng::seed_from_u64(0).into();
        Self { started: Instant::now(), limiter: limiter.into(), random }
    }

    pub async fn call(self: Arc<Self>, api: Arc<impl Endpoint>) -> Result<(), Error> {
        let mut retries = 0;
        loop {
            while let Some(wait) = self.with_limiter(Limiter::take) {
                sleep(wait).await;
            }
            let result = api.request().await;
            self.with_limiter(|limiter, now| limiter.learn(now, result.is_err()));
            let (Err(error), true) = (result, retries + 1 < TRIES) else { return result };
            let backoff = (BASE * (1 << retries)).mul_f64(self.random.lock().unwrap().random());
            sleep(hint(&error).clamp(backoff, backoff + MOST_THAT_A_HINT_ADDS)).await;
            retries += 1;
        }
    }

    fn with_limiter<T>(&self, act: impl FnOnce(&mut Limiter, f64) -> T) -> T {
        act(&mut self.limiter.lock().unwrap(), self.started.elapsed().as_secs_f64())
    }
}

/// Replies a second, refusals too, sampled each half second.
struct Meter {
    rate: f64,
    since: f64,
    replies: u32,
}

impl Meter {
    fn count(&mut self, now: f64) {
        self.replies += 1;
        let slot = now - now % 0.5;
        if slot > self.since {
            let sample = f64::from(self.replies) / (slot - self.since);
            self.rate += WEIGHT_OF_NEW_SAMPLE * (sample - self.rate);
            (self.since, self.replies) = (slot, 0);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Refusal {
    time: f64,
    rate: f64,
}

struct Limiter {
    meter: Meter,
    last_refusal: Option<Refusal>,
    /// What the curve asks for. The bucket holds a second's worth.
    rate: f64,
    tokens: f64,
    filled: f64,
}

impl Limiter {
    /// Takes a token, or says how long to sleep before asking again. There is no queue.
    fn take(&mut self, now: f64) -> Option<Duration> {
        self.last_refusal?;
        self.fill(now);
        let wait = Duration::from_secs_f64((1.0 - self.tokens).max(0.0) / self.fill_rate());
        if wait.is_zero() {
            self.tokens = (self.tokens - 1.0).max(0.0);
        }
        (!wait.is_zero()).then_some(wait)
    }

    fn learn(&mut self, now: f64, is_refusal: bool) {
        self.meter.count(now);
        self.fill(now);
        let wanted = if is_refusal {
            let allowed = self.last_refusal.map_or(f64::INFINITY, |_| self.fill_rate());
            let rate = self.meter.rate.min(allowed);
            self.last_refusal = Some(Refusal { time: now, rate });
            rate * KEPT_AFTER_REFUSAL
        } else {
            let Refusal { time, rate } = self.last_refusal.unwrap_or_default();
            let recovery = (rate * (1.0 - KEPT_AFTER_REFUSAL) / STEEPNESS).cbrt();
            rate + STEEPNESS * (now - time - recovery).powi(3)
        };
        self.rate = wanted.min(2.0 * self.meter.rate);
        self.fill(now);
    }

    fn fill(&mut self, now: f64) {
        self.tokens =
            (self.tokens + (now - self.filled) * self.fill_rate()).min(self.rate.max(1.0));
        self.filled = now;
    }

    fn fill_rate(&self) -> f64 {
        self.rate.max(LOWEST_RATE)
    }
}
