//! A user's [`Timer`] as a clock.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use core::pin::pin;
use core::task::{Context, Waker};
use core::time::Duration;

#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
use pollster::block_on;

use super::clock::{AsyncClock, BlockingClock, Clock};
use super::nanos::Nanos;
use super::random;
use super::sleep::{Sleep, Timers};
use super::timer::Timer;

/// What this gives is a timer whatever it got, so a wrong value is one error, at `timer = …`.
#[inline]
pub fn timer<T: Timer>(timer: &T) -> &dyn Timer<Instant = T::Instant, Sleep = T::Sleep> {
    timer
}

/// For a use that lasts across an await, where a `dyn Timer` would lose `Send`.
#[inline]
pub fn lasting_timer<T: Timer>(timer: &T) -> &T {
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

impl<S> Timers<S> for () {
    fn set(_: Duration) -> S {
        unreachable!("only a zero wait is left unset")
    }
}

impl<T: Timer + ?Sized> AsyncClock for &T {
    type Sleep = Sleep<T::Sleep, ()>;
    type Alarm = T::Sleep;

    fn sleep(self, wait: Nanos) -> Self::Sleep {
        match wait {
            0 => Sleep::unset(0),
            _ => Sleep::Set { timer: T::sleep(self, Duration::from_nanos(wait)) },
        }
    }

    fn alarm(self, from: T::Instant, limit: Duration) -> Option<T::Sleep> {
        Some(T::sleep(self, limit.saturating_sub(T::now(self) - from)))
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

    fn park(self, wait: Duration, waker: &Waker) {
        let mut sleep = pin!(T::sleep(self, wait));
        if sleep.as_mut().poll(&mut Context::from_waker(waker)).is_pending() {
            #[cfg(feature = "std")]
            std::thread::park();
        }
    }
}

/// There is no thread to park.
#[cfg(not(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))))]
fn block_on(mut sleep: core::pin::Pin<&mut impl Future>) {
    while sleep.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        core::hint::spin_loop();
    }
}
