//! The wait between two attempts.

use core::time::Duration;

use crate::time::nanos::Nanos;
use crate::time::{AsyncClock, BlockingClock};

#[derive(Clone, Copy)]
pub struct Wait {
    pub(super) announced: Nanos,
    /// Zero if a test scope skips the wait.
    pub(super) slept: Nanos,
}

impl Wait {
    #[inline]
    pub fn sleep<C: AsyncClock>(self, clock: C) -> C::Sleep {
        clock.sleep(self.slept)
    }

    #[inline]
    pub fn block(self, clock: impl BlockingClock) {
        if self.slept != 0 {
            clock.block(Duration::from_nanos(self.slept));
        }
    }
}
