//! Time and entropy from the operating system.

use core::time::Duration;
use std::time::Instant;

use super::{BlockingClock, Clock};

#[cfg(feature = "tokio")]
#[path = "tokio.rs"]
mod tokio;

#[cfg(feature = "tokio")]
pub use self::tokio::{DefaultTimer, HostInstant};
pub(crate) use pollster::block_on;

#[cfg(not(feature = "tokio"))]
pub type HostInstant = Instant;

pub(crate) fn entropy() -> u64 {
    getrandom::u64().expect("the system provides no randomness for jitter")
}

/// Reads the system's clock, not tokio's: a thread sleeps in real time even if that is paused.
#[derive(Clone, Copy, Debug)]
pub struct Thread;

impl Clock for Thread {
    type Instant = Instant;

    #[inline]
    fn now(self) -> Instant {
        Instant::now()
    }

    #[inline]
    fn draw(self, most: u64) -> u64 {
        crate::time::random::draw(most)
    }
}

impl BlockingClock for Thread {
    #[inline]
    fn block(self, wait: Duration) {
        std::thread::sleep(wait);
    }
}
