//! The limits live in a thread-local only while the function that sets them is being polled, so
//! they reach what it awaits and nothing else. They are copied in and out: no pointer, no allocation.

use core::cell::Cell;
use core::time::Duration;

use super::Usage;
use crate::events::Subject;
use crate::testing;
use crate::time::HostInstant;
use crate::time::nanos::{Nanos, nanos};

/// The tightest limits of all enclosing functions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    retries: Option<u32>,
    deadline: Option<Deadline>,
    in_test: bool,
}

#[derive(Clone, Copy, Debug)]
struct Deadline {
    from: HostInstant,
    left: Nanos,
}

std::thread_local! {
    static CURRENT: Cell<Option<(Limits, Usage)>> = const { Cell::new(None) };
}

impl Deadline {
    /// `None` once it has passed.
    fn left_at(self, now: HostInstant) -> Option<Nanos> {
        self.left.checked_sub(nanos(now.saturating_duration_since(self.from)))
    }

    fn earlier(self, other: Self) -> Self {
        let now = self.from.max(other.from);
        core::cmp::min_by_key(self, other, |deadline| deadline.left_at(now))
    }
}

impl Limits {
    pub(crate) const TEST: Self = Self { retries: None, deadline: None, in_test: true };

    #[inline]
    pub(crate) fn new(retries: Option<u32>, deadline: Option<(HostInstant, Duration)>) -> Self {
        let deadline = deadline.map(|(from, left)| Deadline { from, left: nanos(left) });
        Self { retries, deadline, in_test: false }
    }

    /// Runs `f` under these limits and the enclosing ones, and charges all of them for what it used.
    #[inline]
    pub(crate) fn apply<R>(&mut self, f: impl FnOnce() -> R) -> (R, Usage) {
        /// Restores the enclosing limits, on a panic too.
        struct Leave(Option<(Limits, Usage)>);

        impl Drop for Leave {
            #[inline]
            fn drop(&mut self) {
                let inner = CURRENT.replace(self.0);
                if let (Some(_), Some((_, used))) = (self.0, inner) {
                    charge(used);
                }
            }
        }

        let leave = Leave(CURRENT.get());
        let limits = leave.0.map_or(*self, |(outer, _)| self.within(outer));
        CURRENT.set(Some((limits, Usage::default())));
        let result = f();
        let used = CURRENT.get().map(|(_, used)| used).unwrap_or_default();
        self.reduce(used);
        (result, used)
    }

    fn within(self, outer: Self) -> Self {
        Self {
            retries: self.retries.into_iter().chain(outer.retries).min(),
            deadline: self.deadline.into_iter().chain(outer.deadline).reduce(Deadline::earlier),
            in_test: self.in_test || outer.in_test,
        }
    }

    #[inline]
    fn reduce(&mut self, used: Usage) {
        if let Some(retries) = &mut self.retries {
            *retries = retries.saturating_sub(used.retries);
        }
        if let Some(deadline) = &mut self.deadline {
            deadline.left = deadline.left.saturating_sub(used.skipped);
        }
    }
}

/// Takes `used` from every enclosing function.
fn charge(used: Usage) {
    if let Some((mut limits, mut total)) = CURRENT.get() {
        limits.reduce(used);
        total.retries = total.retries.saturating_add(used.retries);
        total.skipped = total.skipped.saturating_add(used.skipped);
        CURRENT.set(Some((limits, total)));
    }
}

/// What a call finds around it when an attempt has failed.
pub(crate) struct Surroundings(Option<Limits>);

impl Surroundings {
    pub(crate) const NONE: Self = Self(None);

    #[inline(always)]
    pub(crate) fn exist() -> bool {
        CURRENT.get().is_some()
    }

    #[inline]
    pub(crate) fn current() -> Self {
        Self(CURRENT.get().map(|(limits, _)| limits))
    }

    #[inline]
    pub(crate) fn tries_spent(&self) -> bool {
        self.0.is_some_and(|limits| limits.retries == Some(0))
    }

    /// `None` once a deadline has passed.
    #[inline]
    pub(crate) fn time_left(&self) -> Option<Nanos> {
        let deadline = self.0.and_then(|limits| limits.deadline);
        deadline.map_or(Some(Nanos::MAX), |deadline| deadline.left_at(HostInstant::now()))
    }

    /// A test scope's jitter, if there is one.
    #[inline]
    pub(crate) fn draw(&self, most: u64) -> Option<u64> {
        self.0.filter(|limits| limits.in_test).and_then(|_| testing::draw(most))
    }

    /// Charges the enclosing functions for a retry, and gives how much of its wait is skipped.
    #[inline]
    pub(crate) fn note_retry(
        &self,
        subject: &Subject<'_>,
        attempt: u32,
        wait: Nanos,
        counts: bool,
    ) -> Nanos {
        let Some(limits) = self.0 else { return 0 };
        let skipped = if limits.in_test { testing::record(subject, attempt, wait) } else { 0 };
        charge(Usage { retries: counts.into(), skipped });
        skipped
    }
}
