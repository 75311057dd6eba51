//! A rate-limited server as arithmetic. Times are seconds since the start, and rates are per second.

use std::ops::Range;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    /// A token bucket.
    Bucket { rate: f64, burst: f64 },
    /// A token bucket whose rate changes once.
    Changing { before: f64, at: f64, after: f64, burst: f64 },
    /// A token bucket in which a refusal takes a token too, down to a debt of a minute's worth.
    Charging { rate: f64, burst: f64 },
    /// So many in each fixed window.
    Window { quota: f64, length: f64 },
    /// So many at a time.
    Concurrent(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Hint {
    None,
    Fixed(f64),
    /// The time until the server would take a request.
    Exact,
    /// The same in whole seconds, as `Retry-After` carries it.
    RoundedUp,
}

#[derive(Clone, Debug)]
pub struct Spec {
    pub limit: Limit,
    pub hint: Hint,
    /// What a request takes each way.
    pub travel: f64,
    /// What an accepted one takes more.
    pub work: Range<f64>,
}

impl Spec {
    /// The least time in which the limit lets `calls` finish, after `wasted` refused requests.
    pub fn least_time(&self, calls: u32, wasted: u32) -> f64 {
        let (calls, work) = (f64::from(calls), self.work.start.midpoint(self.work.end));
        let last_accepted = match self.limit {
            Limit::Bucket { rate, burst } => (calls - burst) / rate,
            Limit::Changing { before, at, after, burst } => {
                at + (calls - burst - before * at) / after
            }
            Limit::Charging { rate, burst } => {
                (calls - burst + f64::from(wasted).min(rate * LONGEST_DEBT)) / rate
            }
            Limit::Window { quota, length } => ((calls / quota).ceil() - 1.0) * length,
            Limit::Concurrent(slots) => (calls / slots as f64 - 1.0) * work,
        };
        last_accepted + work + 2.0 * self.travel
    }
}

const LONGEST_DEBT: f64 = 60.0;

pub enum Reply {
    Accepted {
        work: f64,
    },
    /// A hint of zero is none.
    Refused {
        hint: f64,
    },
}

pub struct Server {
    spec: Spec,
    tokens: f64,
    last_request: f64,
    busy_until: Vec<f64>,
    random: SmallRng,
}

impl Server {
    pub fn new(spec: Spec) -> Self {
        let random = SmallRng::seed_from_u64(0);
        Self { spec, tokens: f64::INFINITY, last_request: 0.0, busy_until: Vec::new(), random }
    }

    pub fn receive(&mut self, now: f64) -> Reply {
        let work = self.random.random_range(self.spec.work.clone());
        let admitted = self.admit(now, work);
        self.last_request = now;
        let Err(wait) = admitted else { return Reply::Accepted { work } };
        let hint = match self.spec.hint {
            Hint::None => 0.0,
            Hint::Fixed(hint) => hint,
            Hint::Exact => wait,
            Hint::RoundedUp => wait.ceil(),
        };
        Reply::Refused { hint }
    }

    /// The error is the time until a request would be admitted.
    fn admit(&mut self, now: f64, work: f64) -> Result<(), f64> {
        match self.spec.limit {
            Limit::Bucket { rate, burst } => self.take_token(now, rate, burst),
            Limit::Changing { before, at, after, burst } => {
                self.take_token(now, if now < at { before } else { after }, burst)
            }
            Limit::Charging { rate, burst } => {
                self.take_token(now, rate, burst).inspect_err(|_| {
                    self.tokens = (self.tokens - 1.0).max(-rate * LONGEST_DEBT);
                })
            }
            Limit::Window { quota, length } => {
                let began = (now / length).floor() * length;
                self.tokens =
                    if self.last_request < began { quota } else { self.tokens.min(quota) };
                if self.tokens < 1.0 {
                    return Err(began + length - now);
                }
                self.tokens -= 1.0;
                Ok(())
            }
            Limit::Concurrent(slots) => {
                self.busy_until.retain(|end| *end > now);
                if self.busy_until.len() == slots {
                    return Err(self.busy_until.iter().copied().fold(f64::INFINITY, f64::min) - now);
                }
                self.busy_until.push(now + work);
                Ok(())
            }
        }
    }

    fn take_token(&mut self, now: f64, rate: f64, burst: f64) -> Result<(), f64> {
        self.tokens = (self.tokens + (now - self.last_request) * rate).min(burst);
        if self.tokens < 1.0 {
            return Err((1.0 - self.tokens) / rate);
        }
        self.tokens -= 1.0;
        Ok(())
    }
}
