//! A user's [`Timer`] as a clock.

use core::time::Duration;

use super::{AsyncClock, BlockingClock, Clock, HostInstant, block_on};
use crate::nanos::Nanos;
use crate::{Timer, random};

/// What this gives is a timer whatever it got, so a wrong value is one error, at `timer = …`.
#[inline]
pub fn timer<T: Timer>(timer: &T) -> &dyn Timer<Instant = T::Instant, Sleep = T::Sleep> {
    timer
}

impl<T: Timer + ?Sized> Clock for &T {
    type Instant = T::Instant;

    fn now(self) -> T::Instant {
        T::now(self)
    }

    fn draw(self, most: u64) -> u64 {
        random::draw_seeded(T::seed(self), most)
    }
}

impl<T: Timer + ?Sized> AsyncClock for &T {
    type Sleep = T::Sleep;
    type Alarm = T::Sleep;

    fn sleep(self, wait: Nanos) -> T::Sleep {
        T::sleep(self, Duration::from_nanos(wait))
    }

    fn alarm(self, _: T::Instant, limit: Duration) -> Option<T::Sleep> {
        Some(T::sleep(self, limit))
    }

    fn to_host(self, _: T::Instant) -> HostInstant {
        HostInstant::now()
    }
}

impl<T: Timer + ?Sized> BlockingClock for &T {
    fn block(self, wait: Duration) {
        block_on(T::sleep(self, wait));
    }
}
