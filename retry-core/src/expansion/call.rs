//! The state of one call, and the step from a failure to the decision and its events.

use core::ops::Sub;
use core::time::Duration;

use super::Failure;
use super::wait::Wait;
use crate::clock::Clock;
use crate::decide::{Facts, Progress, decide};
use crate::nanos::{Nanos, nanos};
use crate::nesting::Surroundings;
use crate::{GiveUpInfo, Policy, Reason, RetryInfo, events};

/// `M` is `()` if the keys show that a count is all there is to remember, and else a `History`.
pub struct Call<M> {
    pub(super) failures: u32,
    pub(super) memory: M,
}

/// What time limits, decorrelated jitter and `share_tries` need besides the count.
pub struct History<I> {
    /// When the current attempt began. `None` if no limit needs the clock.
    pub(super) began: Option<I>,
    /// From the start of the call to `began`, plus the waits that a test scope skipped.
    pub(super) earlier: Nanos,
    pub(super) previous_wait: Nanos,
    pub(super) inner_retries: u32,
}

pub trait Memory<I> {
    fn history(&mut self) -> Option<&mut History<I>>;
}

impl<I> Memory<I> for () {
    #[inline]
    fn history(&mut self) -> Option<&mut History<I>> {
        None
    }
}

impl<I> Memory<I> for History<I> {
    #[inline]
    fn history(&mut self) -> Option<&mut History<I>> {
        Some(self)
    }
}

impl Call<()> {
    pub const COUNTING: Self = Self { failures: 0, memory: () };
}

impl<I: Copy + Sub<Output = Duration>> Call<History<I>> {
    #[inline]
    pub fn remembering(policy: &Policy, clock: impl Clock<Instant = I>) -> Self {
        let began = if policy.needs_clock() { Some(clock.now()) } else { None };
        Self {
            failures: 0,
            memory: History { began, earlier: 0, previous_wait: 0, inner_retries: 0 },
        }
    }

    /// Notes that the next attempt, or a hook, begins now.
    #[inline]
    pub fn begin(&mut self, clock: impl Clock<Instant = I>) {
        if let Some(began) = &mut self.memory.began {
            let now = clock.now();
            self.memory.earlier = self.memory.earlier.saturating_add(nanos(now - *began));
            *began = now;
        }
    }

    pub(super) fn progress(&self) -> Progress {
        self.memory.progress(self.failures)
    }
}

impl<I> History<I> {
    #[inline]
    fn progress(&self, failures: u32) -> Progress {
        Progress { failures, inner_retries: self.inner_retries, previous_wait: self.previous_wait }
    }
}

impl<M> Call<M> {
    #[inline]
    pub fn attempt(&self) -> u32 {
        self.failures.saturating_add(1)
    }

    #[inline(always)]
    pub fn succeeded<R>(&self, function: &'static str, outcome: R) -> R {
        /// The outcome passes through, so that the caller saves no register for it.
        #[cold]
        #[inline(never)]
        fn recovered<R>(outcome: R, function: &'static str, failures: u32) -> R {
            events::recovered(function, failures.saturating_add(1));
            core::hint::black_box(outcome)
        }

        if self.failures == 0 { outcome } else { recovered(outcome, function, self.failures) }
    }

    /// Out of line, so that all functions share one copy and the path of success stays short.
    #[inline(never)]
    pub fn failed<C: Clock>(
        &mut self,
        policy: &Policy,
        clock: C,
        failure: &Failure<'_>,
    ) -> Result<Wait, GiveUpInfo>
    where
        M: Memory<C::Instant>,
    {
        if Surroundings::exist() || !failure.is_plain() {
            return self.failed_otherwise(policy, clock, failure);
        }
        // The same step, less what the compiler now knows cannot apply.
        self.step(policy, clock, failure, Surroundings::NONE)
    }

    #[inline(never)]
    fn failed_otherwise<C: Clock>(
        &mut self,
        policy: &Policy,
        clock: C,
        failure: &Failure<'_>,
    ) -> Result<Wait, GiveUpInfo>
    where
        M: Memory<C::Instant>,
    {
        self.step(policy, clock, failure, Surroundings::current())
    }

    #[inline(always)]
    fn step<C: Clock>(
        &mut self,
        policy: &Policy,
        clock: C,
        failure: &Failure<'_>,
        around: Surroundings,
    ) -> Result<Wait, GiveUpInfo>
    where
        M: Memory<C::Instant>,
    {
        let (attempt_ran, time_left) = self.times(policy, clock, &around);
        let facts = Facts {
            verdict: failure.verdict,
            expired: failure.expired,
            cancelled: failure.cancelled,
            shared_tries_spent: around.tries_spent(),
            attempt_ran,
            time_left,
        };
        let failures = self.failures;
        let mut progress = match self.memory.history() {
            Some(history) => history.progress(failures),
            None => Progress { failures, ..Progress::default() },
        };
        let draw = |most| around.draw(most).unwrap_or_else(|| clock.draw(most));
        let decision = decide(policy, &mut progress, &facts, draw, || failure.take_token());
        self.failures = progress.failures;

        let wait = decision.map_err(|reason| {
            let info = GiveUpInfo { attempts: self.failures, reason };
            // A first error that is not for retrying is the caller's business alone.
            if (failures, reason) != (0, Reason::Permanent) {
                events::gave_up(&failure.subject, info);
            }
            info
        })?;

        events::retrying(&failure.subject, self.failures, wait);
        let skipped = around.note_retry(&failure.subject, self.failures, wait, !policy.unlimited);
        if let Some(history) = self.memory.history() {
            history.earlier = history.earlier.saturating_add(skipped);
            history.previous_wait = progress.previous_wait;
            history.inner_retries = progress.inner_retries;
        }
        Ok(Wait { announced: wait, slept: wait - skipped })
    }

    #[inline]
    pub fn retry_info(&self, wait: Wait) -> RetryInfo {
        RetryInfo { attempt: self.failures, wait: Duration::from_nanos(wait.announced) }
    }

    /// `on_retry` took time, so the wait may no longer fit the limits.
    pub fn recheck<C: Clock>(&mut self, policy: &Policy, clock: C, wait: Wait) -> Result<(), Reason>
    where
        M: Memory<C::Instant>,
    {
        let (_, time_left) = self.times(policy, clock, &Surroundings::current());
        if time_left >= Some(wait.slept) { Ok(()) } else { Err(Reason::OutOfTime) }
    }

    /// Calls off a retry that was granted.
    #[cold]
    pub fn abandon(&self, reason: Reason, failure: &Failure<'_>) -> GiveUpInfo {
        failure.refund_token();
        let info = GiveUpInfo { attempts: self.failures, reason };
        events::gave_up(&failure.subject, info);
        info
    }

    /// How long the attempt has run, and the longest wait that the time limits allow.
    #[inline]
    fn times<C: Clock>(
        &mut self,
        policy: &Policy,
        clock: C,
        around: &Surroundings,
    ) -> (Option<Nanos>, Option<Nanos>)
    where
        M: Memory<C::Instant>,
    {
        match self.memory.history() {
            Some(&mut History { began: Some(began), earlier, .. }) => {
                let ran = nanos(clock.now() - began);
                let left = policy.max_elapsed.checked_sub(earlier.saturating_add(ran));
                (Some(ran), left.min(around.time_left()))
            }
            _ => (None, around.time_left()),
        }
    }
}
