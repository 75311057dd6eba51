//! Seeded inputs for property tests.

use std::time::Duration;

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use retry_core::{Backoff, Jitter, Policy};

pub const BACKOFFS: [Backoff; 4] = [Backoff::Fixed, Backoff::Linear, Backoff::Exp, Backoff::Fib];
pub const JITTERS: [Jitter; 5] =
    [Jitter::Spread, Jitter::Full, Jitter::Equal, Jitter::Decorrelated, Jitter::None];

pub fn seeded(seed: u64) -> SmallRng {
    SmallRng::seed_from_u64(seed)
}

/// The values that a policy is built from, for a test to check it against.
#[derive(Debug)]
pub struct Schedule {
    pub tries: u32,
    pub backoff: Backoff,
    pub base: Duration,
    pub factor: f64,
    pub max_wait: Duration,
    pub jitter: Jitter,
    pub jitter_ms: Option<u64>,
}

impl Schedule {
    pub fn policy(&self) -> Policy {
        let policy = Policy::new()
            .tries(self.tries)
            .backoff(self.backoff)
            .base(self.base)
            .factor(self.factor);
        let policy = policy.max_wait(self.max_wait).jitter(self.jitter);
        self.jitter_ms.map_or(policy, |ms| policy.jitter_ms(ms))
    }
}

pub trait Rng: RngExt + Sized {
    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        *values.choose(self).unwrap()
    }

    fn extreme_duration(&mut self) -> Duration {
        let any_size = Duration::from_nanos(self.random::<u64>() >> self.random_range(0..64));
        let edges = [
            Duration::ZERO,
            Duration::from_nanos(1),
            Duration::from_nanos(u64::MAX),
            Duration::MAX,
        ];
        if self.random_bool(0.7) { any_size } else { self.pick(&edges) }
    }

    fn extreme_schedule(&mut self) -> Schedule {
        Schedule {
            tries: self.pick(&[0, 1, 2, 3, 10, 70, 130]),
            backoff: self.pick(&BACKOFFS),
            base: self.extreme_duration(),
            factor: self.pick(&[
                f64::NAN,
                -2.0,
                0.0,
                1.0,
                1.000_001,
                1.5,
                2.0,
                1e18,
                f64::MAX,
                f64::INFINITY,
            ]),
            max_wait: self.extreme_duration(),
            jitter: self.pick(&JITTERS),
            jitter_ms: self.pick(&[None, None, None, None, Some(0), Some(7), Some(u64::MAX)]),
        }
    }
}

impl Rng for SmallRng {}
