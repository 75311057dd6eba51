//! What a call remembers between attempts. The macro picks the least that its keys need.

use crate::engine::decide::Progress;
use crate::time::nanos::Nanos;

pub trait Memory {
    fn progress(&self) -> Progress;
    fn set_progress(&mut self, progress: Progress);
}

pub trait Timed<I>: Memory {
    /// `None` if no limit needs the clock.
    fn stopwatch(&mut self) -> Option<&mut Stopwatch<I>>;
}

/// The call has run for `earlier`, and from `since` until now.
pub struct Stopwatch<I> {
    /// When the call began, or with `reset_after` the current attempt.
    pub(super) since: I,
    /// Includes the waits that a test scope skipped.
    pub(super) earlier: Nanos,
}

/// The failures alone.
pub struct Count(pub(super) u32);

/// What time limits, decorrelated jitter and `share_tries` need as well.
pub struct History<I> {
    pub(super) progress: Progress,
    pub(super) stopwatch: Option<Stopwatch<I>>,
}

impl Memory for Count {
    #[inline(always)]
    fn progress(&self) -> Progress {
        Progress { failures: self.0, ..Progress::START }
    }

    #[inline(always)]
    fn set_progress(&mut self, progress: Progress) {
        self.0 = progress.failures;
    }
}

impl<I> Timed<I> for Count {
    #[inline(always)]
    fn stopwatch(&mut self) -> Option<&mut Stopwatch<I>> {
        None
    }
}

impl<I> Memory for History<I> {
    #[inline(always)]
    fn progress(&self) -> Progress {
        self.progress
    }

    #[inline(always)]
    fn set_progress(&mut self, progress: Progress) {
        self.progress = progress;
    }
}

impl<I> Timed<I> for History<I> {
    #[inline(always)]
    fn stopwatch(&mut self) -> Option<&mut Stopwatch<I>> {
        self.stopwatch.as_mut()
    }
}

impl<I> Stopwatch<I> {
    #[inline]
    pub(super) fn add(&mut self, time: Nanos) {
        self.earlier = self.earlier.saturating_add(time);
    }
}
