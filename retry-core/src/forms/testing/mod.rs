//! Test code that retries without waiting for it, with real I/O and a running clock.
//!
//! Needs the `std` feature. With `test-util`, `assert_repeatable` checks that a body is safe to
//! repeat.
//!
//! ```
//! use retry_core::{retry, testing::Scope};
//!
//! #[retry(tries = 3, base_ms = 60_000, jitter = "none")]
//! async fn fetch() -> Result<(), &'static str> {
//!     Err("down")
//! }
//!
//! # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
//! let (result, retries) = Scope::new().run(fetch()).await;
//!
//! assert_eq!(result, Err("down"));
//! assert!(retries.iter().map(|retry| retry.wait.as_secs()).eq([60, 120]));
//! # });
//! ```

#[cfg(feature = "test-util")]
mod repeatable;
#[cfg(feature = "test-util")]
mod report;
#[cfg(feature = "test-util")]
pub(super) mod trial;

use core::future::poll_fn;
use core::pin::pin;
use std::vec::Vec;

#[cfg(feature = "test-util")]
pub use self::repeatable::{Repeatable, assert_repeatable};
pub use crate::engine::scope::Retry;
use crate::engine::scope::{Recorder, enter};

/// Runs code with its waits skipped and its jitter seeded, and returns what was retried.
///
/// A scope covers what its future awaits or its closure calls. Other tests, sibling futures and
/// spawned tasks are outside it. A skipped wait counts towards the time limits of its own function
/// alone. A `timeout` runs in real time. Where waits are skipped, so is a `throttle`, which learns
/// nothing from the scope.
///
/// Calls with unlimited tries and no time limit sleep 1 ms for each wait after their first 100, and
/// only 1,000 of their retries are returned.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Scope {
    seed: u64,
    keep_waits: bool,
}

impl Scope {
    /// A scope that skips waits, with seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// The seed of the jitter. The same seed gives the same waits.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes the waits after all, for a repeatable simulation on tokio's paused clock.
    pub fn keep_waits(self) -> Self {
        Self { keep_waits: true, ..self }
    }

    /// Awaits `future`, and gives its output and the retries in order.
    pub async fn run<F: IntoFuture>(self, future: F) -> (F::Output, Vec<Retry>) {
        let mut recorder = self.recorder();
        let mut future = pin!(future.into_future());
        let output = poll_fn(|cx| enter(&mut recorder, || future.as_mut().poll(cx))).await;
        (output, retries(recorder))
    }

    /// Calls `f`, and gives its result and the retries in order.
    pub fn run_blocking<R>(self, f: impl FnOnce() -> R) -> (R, Vec<Retry>) {
        let mut recorder = self.recorder();
        let output = enter(&mut recorder, f);
        (output, retries(recorder))
    }

    fn recorder(self) -> Option<Recorder> {
        Some(Recorder::new(self.seed, self.keep_waits))
    }
}

fn retries(recorder: Option<Recorder>) -> Vec<Retry> {
    recorder.map(|recorder| recorder.retries).unwrap_or_default()
}
