//! The servers that a throttle is judged on: named ones, and others drawn from a seed.

use std::ops::Range;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::server::{Hint, Limit, Spec};

#[derive(Clone, Debug)]
pub struct Case {
    pub name: &'static str,
    pub server: Spec,
    pub calls: u32,
    /// The size of the pool, where the calls do not all start at once.
    pub workers: u32,
}

const fn case(name: &'static str, limit: Limit, hint: Hint) -> Case {
    let server = Spec { limit, hint, travel: 0.02, work: 0.1..0.3 };
    Case { name, server, calls: 5_000, workers: 200 }
}

impl Case {
    const fn calls(self, calls: u32) -> Self {
        Self { calls, ..self }
    }

    const fn work(mut self, work: Range<f64>) -> Self {
        self.server.work = work;
        self
    }
}

const fn bucket(rate: f64, burst: f64) -> Limit {
    Limit::Bucket { rate, burst }
}

const A_SECOND: Hint = Hint::Fixed(1.0);

pub const PLAIN: Case = case("50 a second", bucket(50.0, 50.0), A_SECOND);
pub const NO_HINT: Case = case("no hint", bucket(50.0, 50.0), Hint::None);
pub const SMALL_BURST: Case = case("a burst of 5", bucket(50.0, 5.0), A_SECOND);
pub const SLOW_REPLIES: Case =
    case("8 a second, replies after 5 s", bucket(8.0, 8.0), Hint::Exact).work(4.9..5.1);
pub const SLOW: Case = case("1 a second", bucket(1.0, 1.0), A_SECOND).calls(500);
pub const FAST: Case =
    case("2,000 a second", bucket(2_000.0, 2_000.0), A_SECOND).work(0.005..0.015).calls(100_000);
pub const WINDOW: Case =
    case("500 in each minute", Limit::Window { quota: 500.0, length: 60.0 }, Hint::RoundedUp);
pub const FALLING: Case = case(
    "falls from 100 to 25",
    Limit::Changing { before: 100.0, at: 25.0, after: 25.0, burst: 50.0 },
    A_SECOND,
);
pub const RISING: Case = case(
    "rises from 25 to 100",
    Limit::Changing { before: 25.0, at: 50.0, after: 100.0, burst: 50.0 },
    A_SECOND,
);
pub const CONCURRENT: Case = case("20 at a time", Limit::Concurrent(20), Hint::None);
pub const CHARGING: Case =
    case("refusals use quota", Limit::Charging { rate: 50.0, burst: 50.0 }, A_SECOND);

pub const RATE_LIMITS: [Case; 9] =
    [PLAIN, NO_HINT, SMALL_BURST, SLOW_REPLIES, SLOW, FAST, WINDOW, FALLING, RISING];
/// Those on which no rate is quite right.
pub const HARDER_LIMITS: [Case; 2] = [CONCURRENT, CHARGING];

/// The plain server from 20 ms away, then 21 ms and so on, which varies who is refused when.
pub fn shared_quota() -> impl Iterator<Item = Case> {
    let server = |ms| Spec { travel: f64::from(ms) / 1_000.0, ..PLAIN.server };
    (20..).map(move |ms: u32| Case { server: server(ms), ..PLAIN })
}

/// A token bucket of 0.5 to 5,000 a second, with work for 100 s, or 500 calls if that is more.
pub fn drawn(seed: u64) -> Case {
    let mut random = SmallRng::seed_from_u64(seed);
    let mut between = |low: f64, high: f64| random.random_range(low.ln()..high.ln()).exp();
    let rate = between(0.5, 5_000.0);
    let burst = (rate * between(0.05, 10.0)).max(1.0).round();
    let (travel, work) = (between(0.001, 0.1), between(0.005, 5.0));
    let hint = [Hint::None, A_SECOND, Hint::Exact, Hint::RoundedUp][random.random_range(0..4)];
    let server = Spec { limit: bucket(rate, burst), hint, travel, work: work * 0.5..work * 1.5 };
    // Enough that the limit holds the pool back, and not its size, while some of it backs off.
    let workers = (2.0 * rate * (work + 2.0 * travel)).max(200.0) as u32;
    Case { name: "drawn", server, calls: (rate * 100.0).max(500.0) as u32, workers }
}
