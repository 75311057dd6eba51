//! Times calls whose first try succeeds.

use std::collections::HashMap;
use std::time::Instant;

use super::harness::{Case, Harness};

const ROUNDS: u32 = 40;
const CALLS: u32 = 10_000;

pub struct Nanoseconds(HashMap<String, f64>);

impl Nanoseconds {
    /// Of one call, the harness included.
    pub fn of(&self, case: &Case) -> f64 {
        self.0[&case.name]
    }
}

/// The cases take turns and each keeps its fastest round, since other load only ever adds time.
pub fn time(cases: &[&Case]) -> Nanoseconds {
    let harnesses: Vec<_> = cases.iter().map(|case| Harness::new(case, 0)).collect();
    let mut fastest = vec![f64::INFINITY; cases.len()];
    for _ in 0..ROUNDS {
        for (harness, fastest) in harnesses.iter().zip(&mut fastest) {
            *fastest = fastest.min(seconds(|| harness.repeat(CALLS)) * 1e9 / f64::from(CALLS));
        }
    }
    Nanoseconds(cases.iter().map(|case| case.name.clone()).zip(fastest).collect())
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
