//! A user's [`Timer`] as a clock.

use core::pin::pin;
use core::task::{Context, Waker};
use core::time::Duration;

use super::pause::Pause;
use super::{AsyncClock, BlockingClock, Clock, HostInstant, block_on};
use crate::time::nanos::Nanos;
use crate::{Timer, time::random};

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
    type Sleep = Pause<T::Sleep>;
    type Alarm = T::Sleep;

    fn sleep(self, wait: Nanos) -> Self::Sleep {
        Pause::new(wait, |wait| T::sleep(self, wait))
    }

    fn alarm(self, from: T::Instant, limit: Duration) -> Option<T::Sleep> {
        Some(T::sleep(self, self.left(from, limit)))
    }

    fn to_host(self, from: T::Instant, limit: Duration) -> (HostInstant, Duration) {
        (HostInstant::now(), self.left(from, limit))
    }
}

impl<T: Timer + ?Sized> BlockingClock for &T {
    fn block(self, wait: Duration) {
        let mut sleep = pin!(T::sleep(self, wait));
        // A timer that has blocked by itself is spared the waker, which `block_on` allocates.
        if sleep.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            block_on(sleep);
        }
    }
}
