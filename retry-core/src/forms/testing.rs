//! Test code that retries without waiting for it, with real I/O and a running clock.
//!
//! Needs the `std` feature.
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

use core::cell::RefCell;
use core::future::poll_fn;
use core::pin::pin;
use core::time::Duration;
use std::vec::Vec;

use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::engine::nesting::Limits;
use crate::events::{Subject, function_path};
use crate::time::nanos::Nanos;
use crate::time::random::up_to;

/// Runs code with its waits skipped and its jitter seeded, and returns what was retried.
///
/// A scope covers what its future awaits or its closure calls. Other tests, sibling futures and
/// spawned tasks are outside it. A skipped wait counts towards the time limits of its own function
/// and towards an enclosing `deadline`. A `timeout` runs in real time.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Scope {
    seed: u64,
    keep_waits: bool,
}

/// One retry that a [`Scope`] saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Retry {
    /// The function's path, as in the events.
    pub function: &'static str,
    /// The attempt that failed, from 1.
    pub attempt: u32,
    /// The wait that it would have made, jitter included.
    pub wait: Duration,
    /// The type of the error, or of the value that `when_ok` turned down.
    pub error_type: &'static str,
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
        let rng = SmallRng::seed_from_u64(self.seed);
        Some(Recorder { rng, keep_waits: self.keep_waits, retries: Vec::new() })
    }
}

struct Recorder {
    rng: SmallRng,
    keep_waits: bool,
    retries: Vec<Retry>,
}

std::thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
}

/// Lends `recorder` to this thread while `f` runs.
fn enter<R>(recorder: &mut Option<Recorder>, f: impl FnOnce() -> R) -> R {
    /// Takes the recorder back, on a panic too.
    struct Leave<'a>(&'a mut Option<Recorder>);

    impl Drop for Leave<'_> {
        fn drop(&mut self) {
            *self.0 = RECORDER.replace(self.0.take());
        }
    }

    *recorder = RECORDER.replace(recorder.take());
    let _leave = Leave(recorder);
    let mut limits = Limits::TEST;
    limits.apply(f).0
}

fn retries(recorder: Option<Recorder>) -> Vec<Retry> {
    recorder.map(|recorder| recorder.retries).unwrap_or_default()
}

pub(crate) fn draw(most: u64) -> Option<u64> {
    RECORDER.with_borrow_mut(|recorder| Some(up_to(most, &mut recorder.as_mut()?.rng)))
}

/// Gives how much of the wait to skip.
pub(crate) fn record(subject: &Subject<'_>, attempt: u32, wait: Nanos) -> Nanos {
    RECORDER.with_borrow_mut(|recorder| {
        let Some(recorder) = recorder else { return 0 };
        let (function, error_type) = (function_path(subject.function), subject.error_type);
        recorder.retries.push(Retry {
            function,
            attempt,
            wait: Duration::from_nanos(wait),
            error_type,
        });
        if recorder.keep_waits { 0 } else { wait }
    })
}
