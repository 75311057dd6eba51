//! Time from the operating system.

use core::task::Waker;
use core::time::Duration;
use std::time::Instant;

use super::clock::{BlockingClock, Clock};
use super::random;

#[cfg(feature = "tokio")]
pub type HostInstant = tokio::time::Instant;
#[cfg(not(feature = "tokio"))]
pub type HostInstant = Instant;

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
        random::draw(most)
    }
}

impl BlockingClock for Thread {
    fn block(self, wait: Duration) {
        std::thread::sleep(wait);
    }

    fn park(self, wait: Duration, _: &Waker) {
        std::thread::park_timeout(wait);
    }
}
