//! What the loop needs of time and chance, and which provider this build has for it.

#![allow(missing_docs, missing_debug_implementations)]

use core::ops::Sub;
use core::time::Duration;

use crate::time::nanos::Nanos;

mod custom;
pub(crate) mod nanos;
mod pause;
pub(crate) mod random;
pub(crate) mod timer;
pub use custom::timer;

#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
#[path = "native.rs"]
mod host;
#[cfg(all(feature = "wasm", target_family = "wasm", target_os = "unknown"))]
#[path = "web.rs"]
mod host;
#[cfg(all(feature = "std", not(feature = "wasm"), target_family = "wasm", target_os = "unknown"))]
#[path = "missing.rs"]
mod host;
#[cfg(not(feature = "std"))]
#[path = "bare.rs"]
mod host;
pub use host::*;

pub trait Clock: Copy {
    type Instant: Copy + Sub<Output = Duration>;

    fn now(self) -> Self::Instant;

    /// A random number from 0 to `most`.
    fn draw(self, most: u64) -> u64;

    /// What is left of a `limit` that began at `from`.
    fn left(self, from: Self::Instant, limit: Duration) -> Duration {
        limit.saturating_sub(self.now() - from)
    }
}

pub trait AsyncClock: Clock {
    type Sleep: Future;
    /// Unlike a sleep, it shares its task with a running attempt.
    type Alarm: Future;

    /// A zero wait sets no timer, which would round it up, but yields to other tasks once.
    fn sleep(self, wait: Nanos) -> Self::Sleep;

    /// Rings `limit` after `from`, which may be past. `None` if that is too far off to represent.
    fn alarm(self, from: Self::Instant, limit: Duration) -> Option<Self::Alarm>;

    /// The same limit on the clock that nested functions share, whatever their own timers.
    fn to_host(self, from: Self::Instant, limit: Duration) -> (HostInstant, Duration);
}

pub trait BlockingClock: Clock {
    fn block(self, wait: Duration);
}

/// The timer of a function that names none.
#[cfg(any(
    feature = "tokio",
    all(feature = "wasm", target_family = "wasm", target_os = "unknown")
))]
#[doc(hidden)]
#[macro_export]
macro_rules! __default_timer {
    () => {
        $crate::__private::DefaultTimer
    };
}

#[cfg(not(any(
    feature = "tokio",
    all(feature = "wasm", target_family = "wasm", target_os = "unknown")
)))]
#[doc(hidden)]
#[macro_export]
macro_rules! __default_timer {
    () => {
        ::core::compile_error!(
            "no default timer is compiled in: add `timer = …` with a `retry_core::Timer`, \
             or turn on retry-core's `tokio` feature (`wasm` on wasm32-unknown-unknown)"
        )
    };
}

/// The timer of a `blocking` function that names none.
#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __thread_timer {
    () => {
        $crate::__private::Thread
    };
}

#[cfg(not(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __thread_timer {
    () => {
        ::core::compile_error!(
            "`blocking` has no thread to put to sleep: add `timer = …` with a `retry_core::Timer`, \
             or turn on retry-core's `std` feature on a target with threads"
        )
    };
}
