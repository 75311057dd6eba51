//! The times of a call that has a time limit or `reset_after`.

use super::terms::Terms;
use crate::time::Clock;
use crate::time::nanos::{NEVER, Nanos, nanos};

/// Times count from `origin`, and include the waits that a test scope skipped.
#[derive(Clone, Copy)]
pub(super) struct Stopwatch<I> {
    pub(super) origin: I,
    pub(super) skipped: Nanos,
    pub(super) attempt_began: Nanos,
    /// `max_elapsed` counts from here.
    pub(super) last_progress: Nanos,
}

impl<I: Copy + core::ops::Sub<Output = core::time::Duration>> Stopwatch<I> {
    /// `None` if nothing in `terms` needs the clock.
    #[inline]
    pub(super) fn start(terms: &Terms<'_>, clock: impl Clock<Instant = I>) -> Option<Self> {
        let is_needed = terms.has_time_limit() || terms.policy.reset_after != NEVER;
        if is_needed { Some(Self::at(clock.now())) } else { None }
    }

    /// Out of line, or the compiler fills in these zeros for a call that has no stopwatch too.
    #[inline(never)]
    fn at(origin: I) -> Self {
        Self { origin, skipped: 0, attempt_began: 0, last_progress: 0 }
    }

    pub(super) fn read(&self, clock: impl Clock<Instant = I>) -> Nanos {
        nanos(clock.now() - self.origin).saturating_add(self.skipped)
    }

    /// The longest wait from `now` that the time limits allow. `None` once one has passed.
    pub(super) fn left(&self, terms: &Terms<'_>, now: Nanos) -> Option<Nanos> {
        match self.last_progress.saturating_add(terms.policy.max_elapsed).min(terms.deadline) {
            NEVER => Some(NEVER),
            end => end.checked_sub(now),
        }
    }
}
