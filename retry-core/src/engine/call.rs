//! The steps of one call.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use core::ops::Sub;
use core::time::Duration;

use super::decide::{Facts, Tally, decide};
use super::failure::{Failure, Limit};
use super::stopwatch::Stopwatch;
use super::terms::Terms;
use super::{nesting, scope};
use crate::events;
use crate::info::{GiveUpInfo, Reason, RetryInfo};
use crate::shared::Shared;
use crate::time::Clock;
use crate::time::nanos::{NEVER, Nanos};

/// The state of one call, on a clock whose readings are `I`.
#[derive(Clone)]
pub struct Engine<I> {
    pub(super) tally: Tally,
    pub(super) stopwatch: Option<Stopwatch<I>>,
}

/// A retry that was granted.
#[derive(Clone, Copy)]
pub struct Wait {
    attempt: u32,
    took_token: bool,
    announced: Nanos,
    /// Less than was announced, if a test scope skips the wait.
    pub to_sleep: Nanos,
}

/// The call ends. [`Engine::give_up`] has yet to see this.
#[derive(Clone, Copy)]
pub struct Stop {
    reason: Reason,
    returns_token: bool,
}

/// How `on_retry` ended.
pub enum Hook {
    Finished,
    Failed,
    Dropped,
}

impl Wait {
    #[inline]
    pub fn info(self) -> RetryInfo {
        RetryInfo::new(self.attempt, Duration::from_nanos(self.announced))
    }

    pub(crate) fn call_off(self, reason: Reason) -> Stop {
        Stop { reason, returns_token: self.took_token }
    }
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self { reason, returns_token: false }
    }
}

impl<I: Copy + Sub<Output = Duration>> Engine<I> {
    #[inline]
    pub fn start(terms: &Terms<'_>, clock: impl Clock<Instant = I>) -> Self {
        Self { tally: Tally::default(), stopwatch: Stopwatch::start(terms, clock) }
    }

    /// Notes that an attempt begins now, if `reset_after` will ask how long it ran.
    #[inline]
    pub fn admit(&mut self, terms: &Terms<'_>, clock: impl Clock<Instant = I>) {
        if let (Some(stopwatch), true) = (&mut self.stopwatch, terms.policy.reset_after != NEVER) {
            stopwatch.attempt_began = stopwatch.read(clock);
        }
    }

    #[inline(never)]
    pub fn failed(
        &mut self,
        terms: &Terms<'_>,
        clock: impl Clock<Instant = I>,
        failure: &Failure<'_>,
    ) -> Result<Wait, Stop> {
        self.grant_or_stop(terms, clock, failure)
    }

    /// Inlined, so that the copy in [`Count`](super::Count) loses all that is about time.
    #[inline(always)]
    pub(super) fn grant_or_stop(
        &mut self,
        terms: &Terms<'_>,
        clock: impl Clock<Instant = I>,
        failure: &Failure<'_>,
    ) -> Result<Wait, Stop> {
        let (shared_tries, in_scope) = (nesting::tries_left(), scope::is_entered());
        let now = self.now(clock);
        self.start_afresh_if_earned(terms, failure, now);
        let facts = Facts {
            verdict: failure.verdict,
            expired: failure
                .dropped_by
                .is_some_and(|limit| limit == Limit::Deadline || now >= terms.deadline),
            cancelled: failure.cancelled,
            shared_tries_spent: shared_tries == Some(0),
            time_left: self.time_left(terms, now),
        };
        let draw = |most| if in_scope { scope::draw(most) } else { clock.draw(most) };
        let announced = decide(&terms.policy, &mut self.tally, &facts, draw)?;
        // Last, so that a retry refused for another reason takes no token.
        let took_token = take_token(&terms.shared, failure)?;

        let attempt = self.tally.failures;
        events::retrying(&terms.caller, &failure.subject, attempt, announced);
        if shared_tries.is_some() && !terms.policy.unlimited {
            nesting::count_retry();
        }
        let to_sleep = match in_scope {
            true => scope::record(terms, &failure.subject, attempt, announced),
            false => announced,
        };
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.skipped =
                stopwatch.skipped.saturating_add(announced.saturating_sub(to_sleep));
            // For a form that cannot tell when the wait really ends.
            stopwatch.attempt_began = now.saturating_add(announced);
        }
        Ok(Wait { attempt, took_token, announced, to_sleep })
    }

    /// Whether `wait` still stands, now that `on_retry` has ended and taken its time.
    #[inline]
    pub fn confirm(
        &self,
        terms: &Terms<'_>,
        clock: impl Clock<Instant = I>,
        wait: Wait,
        hook: Hook,
    ) -> Result<(), Stop> {
        let fits = |stopwatch: &Stopwatch<I>| {
            stopwatch.left(terms, stopwatch.read(clock)) >= Some(wait.to_sleep)
        };
        match hook {
            Hook::Finished if self.stopwatch.as_ref().is_none_or(fits) => Ok(()),
            Hook::Finished | Hook::Dropped => Err(wait.call_off(Reason::OutOfTime)),
            Hook::Failed => Err(wait.call_off(Reason::HookFailed)),
        }
    }

    /// The deadline, as a reading of the clock and the time from then.
    #[inline]
    pub(crate) fn deadline(&self, terms: &Terms<'_>) -> Option<(I, Nanos)> {
        let stopwatch = self.stopwatch.as_ref().filter(|_| terms.deadline != NEVER)?;
        Some((stopwatch.origin, terms.deadline.saturating_sub(stopwatch.skipped)))
    }

    #[inline]
    pub(crate) fn has_skipped_time(&self) -> bool {
        self.stopwatch.as_ref().is_some_and(|stopwatch| stopwatch.skipped != 0)
    }

    /// 0 if nothing needs the clock.
    #[inline]
    pub(super) fn now(&self, clock: impl Clock<Instant = I>) -> Nanos {
        self.stopwatch.as_ref().map_or(0, |stopwatch| stopwatch.read(clock))
    }

    #[inline]
    pub(super) fn time_left(&self, terms: &Terms<'_>, now: Nanos) -> Option<Nanos> {
        self.stopwatch.as_ref().map_or(Some(NEVER), |stopwatch| stopwatch.left(terms, now))
    }

    /// After progress or a healthy attempt, this failure counts as the first.
    #[inline]
    fn start_afresh_if_earned(&mut self, terms: &Terms<'_>, failure: &Failure<'_>, now: Nanos) {
        let mut was_healthy = false;
        if let Some(stopwatch) = &mut self.stopwatch {
            let ran = now.saturating_sub(stopwatch.attempt_began);
            was_healthy = ran >= terms.policy.reset_after && failure.dropped_by.is_none();
            if failure.progressed {
                stopwatch.last_progress = now;
            }
        }
        if was_healthy || failure.progressed {
            self.tally = Tally::default();
        }
    }
}

impl<I> Engine<I> {
    /// The number of the attempt that comes next, or is running.
    #[inline]
    pub fn attempt(&self) -> u32 {
        self.tally.failures.saturating_add(1)
    }

    #[inline]
    pub fn succeeded(&self, shared: Shared<'_>) {
        if let Some(budget) = shared.budget {
            budget.earn();
        }
    }

    /// Whether a success now is a recovery. Asked apart, so that no other evaluates `name`.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.tally.failures != 0
    }

    #[cold]
    pub fn recovered(&self, terms: &Terms<'_>) {
        events::recovered(&terms.caller, self.attempt());
    }

    #[cold]
    pub fn give_up(&self, terms: &Terms<'_>, stop: Stop, failure: &Failure<'_>) -> GiveUpInfo {
        if let (Some(budget), true) = (terms.shared.budget, stop.returns_token) {
            budget.refund();
        }
        let info = GiveUpInfo::new(self.tally.tries_used(), stop.reason);
        // A first error that is not for retrying is the caller's business alone.
        if info != GiveUpInfo::new(1, Reason::Permanent) {
            events::gave_up(&terms.caller, &failure.subject, info);
        }
        info
    }

    /// Lends this call's tries to the functions inside an attempt or a hook.
    #[cfg(feature = "std")]
    #[inline]
    pub fn share_tries(&mut self, terms: &Terms<'_>) -> nesting::SharedTries<'_> {
        nesting::SharedTries::new(self.tally.spare(&terms.policy), &mut self.tally.inner_retries)
    }
}

/// Whether the retry cost a token. A refusal is free where a throttle holds the load down.
#[inline]
fn take_token(shared: &Shared<'_>, failure: &Failure<'_>) -> Result<bool, Reason> {
    match shared.budget {
        None => Ok(false),
        Some(_) if shared.throttle.is_some() && failure.refusal().is_some() => Ok(false),
        Some(budget) if budget.take() => Ok(true),
        Some(_) => Err(Reason::OverBudget),
    }
}
