//! One call: the step from a failure to the decision and its events.

use core::ops::Sub;
use core::time::Duration;

use super::Failure;
use super::memory::{Count, History, Memory, Stopwatch, Timed};
use super::wait::Wait;
use crate::engine::decide::{Facts, Progress, decide};
use crate::engine::nesting::Surroundings;
use crate::time::Clock;
use crate::time::nanos::{NEVER, Nanos, nanos};
use crate::{GiveUpInfo, Policy, Reason, RetryInfo, events};

pub struct Call<M>(pub(super) M);

impl Call<Count> {
    pub const COUNTING: Self = Self(Count(0));
}

impl<I: Copy + Sub<Output = Duration>> Call<History<I>> {
    #[inline(always)]
    pub fn remembering(policy: &Policy, clock: impl Clock<Instant = I>) -> Self {
        let stopwatch = if policy.needs_clock() {
            Some(Stopwatch { since: clock.now(), earlier: 0 })
        } else {
            None
        };
        Self(History { progress: Progress::START, stopwatch })
    }

    /// Notes that the next attempt begins now, if `reset_after` will ask how long it ran.
    #[inline]
    pub fn begin(&mut self, policy: &Policy, clock: impl Clock<Instant = I>) {
        if let (Some(stopwatch), true) = (&mut self.0.stopwatch, policy.reset_after != NEVER) {
            let now = clock.now();
            stopwatch.add(nanos(now - stopwatch.since));
            stopwatch.since = now;
        }
    }
}

impl<M: Memory> Call<M> {
    #[inline(always)]
    fn failures(&self) -> u32 {
        self.0.progress().failures
    }

    #[inline(always)]
    pub fn attempt(&self) -> u32 {
        self.failures().saturating_add(1)
    }

    #[inline(always)]
    pub fn succeeded(&self, function: &'static str) {
        if self.failures() != 0 {
            self.recovered(function);
        }
    }

    #[cold]
    #[inline(never)]
    fn recovered(&self, function: &'static str) {
        events::recovered(function, self.attempt());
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
        M: Timed<C::Instant>,
    {
        if Surroundings::exist() || !failure.is_plain() {
            return self.failed_otherwise(policy, clock, failure);
        }
        // The same step, less what the compiler now knows cannot apply.
        self.step(policy, clock, failure, &Surroundings::NONE)
    }

    #[inline(never)]
    fn failed_otherwise<C: Clock>(
        &mut self,
        policy: &Policy,
        clock: C,
        failure: &Failure<'_>,
    ) -> Result<Wait, GiveUpInfo>
    where
        M: Timed<C::Instant>,
    {
        self.step(policy, clock, failure, &Surroundings::current())
    }

    #[inline(always)]
    fn step<C: Clock>(
        &mut self,
        policy: &Policy,
        clock: C,
        failure: &Failure<'_>,
        around: &Surroundings,
    ) -> Result<Wait, GiveUpInfo>
    where
        M: Timed<C::Instant>,
    {
        let (attempt_ran, time_left) = self.times(policy, clock, around);
        let facts = Facts {
            verdict: failure.verdict,
            expired: failure.expired,
            cancelled: failure.cancelled,
            shared_tries_spent: around.tries_spent(),
            attempt_ran,
            time_left,
        };
        let mut progress = self.0.progress();
        let is_first = progress.failures == 0;
        let draw = |most| match around.draw(most) {
            Some(seeded) => seeded,
            None => clock.draw(most),
        };
        let decision = decide(policy, &mut progress, &facts, draw, || failure.take_token());
        self.0.set_progress(progress);

        let (subject, attempt) = (&failure.subject, progress.failures);
        match decision {
            Ok(wait) => {
                events::retrying(subject, attempt, wait);
                let skipped = around.note_retry(subject, attempt, wait, !policy.unlimited);
                if let Some(stopwatch) = self.0.stopwatch() {
                    stopwatch.add(skipped);
                }
                Ok(Wait { announced: wait, slept: wait - skipped })
            }
            // A first error that is not for retrying is the caller's business alone.
            Err(reason @ Reason::Permanent) if is_first => {
                Err(GiveUpInfo { attempts: attempt, reason })
            }
            Err(reason) => Err(self.give_up(reason, failure)),
        }
    }

    #[inline]
    pub fn retry_info(&self, wait: Wait) -> RetryInfo {
        RetryInfo { attempt: self.failures(), wait: Duration::from_nanos(wait.announced) }
    }

    /// Whether the wait still fits the time limits, now that `on_retry` has taken time.
    #[inline]
    pub fn still_fits<C: Clock>(&mut self, policy: &Policy, clock: C, wait: Wait) -> bool
    where
        M: Timed<C::Instant>,
    {
        self.times(policy, clock, &Surroundings::current()).1 >= Some(wait.slept)
    }

    /// Calls off a retry that was granted.
    #[cold]
    pub fn abandon(&self, reason: Reason, failure: &Failure<'_>) -> GiveUpInfo {
        failure.refund_token();
        self.give_up(reason, failure)
    }

    #[inline]
    fn give_up(&self, reason: Reason, failure: &Failure<'_>) -> GiveUpInfo {
        let info = GiveUpInfo { attempts: self.failures(), reason };
        events::gave_up(&failure.subject, info);
        info
    }

    /// The stopwatch's current lap, and the longest wait that the time limits allow.
    #[inline(always)]
    fn times<C: Clock>(
        &mut self,
        policy: &Policy,
        clock: C,
        around: &Surroundings,
    ) -> (Option<Nanos>, Option<Nanos>)
    where
        M: Timed<C::Instant>,
    {
        let Some(stopwatch) = self.0.stopwatch() else { return (None, around.time_left()) };
        let lap = nanos(clock.now() - stopwatch.since);
        let left = policy.max_elapsed.checked_sub(stopwatch.earlier.saturating_add(lap));
        (Some(lap), left.min(around.time_left()))
    }
}
