//! What the engine and the forms need of time and chance.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use core::ops::Sub;
use core::task::Waker;
use core::time::Duration;

use super::nanos::Nanos;

pub trait Clock: Copy {
    type Instant: Copy + Sub<Output = Duration>;

    fn now(self) -> Self::Instant;

    /// A random number from 0 to `most`.
    fn draw(self, most: u64) -> u64;
}

pub trait AsyncClock: Clock {
    type Sleep: Future<Output = ()>;
    /// Unlike a sleep, it shares its task with a running attempt.
    type Alarm: Future;

    fn sleep(self, wait: Nanos) -> Self::Sleep;

    /// Rings `limit` after `from`, which may be past. `None` if that is too far off to represent.
    fn alarm(self, from: Self::Instant, limit: Duration) -> Option<Self::Alarm>;
}

pub trait BlockingClock: Clock {
    fn block(self, wait: Duration);

    /// Like `block`, but ends early if `waker`, which unparks this thread, is woken.
    fn park(self, wait: Duration, waker: &Waker);

    #[inline]
    fn sleep(self, wait: Nanos) {
        if wait != 0 {
            self.block(Duration::from_nanos(wait));
        }
    }
}
