//! A timer for smol. The manual's recipes run as this crate's doctests.

use std::time::{Duration, Instant};

pub struct Smol;

impl retry_core::Timer for Smol {
    type Instant = Instant;
    type Sleep = smol::Timer;

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, wait: Duration) -> smol::Timer {
        smol::Timer::after(wait)
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/platforms.md")]
struct Manual;
