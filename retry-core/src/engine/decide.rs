//! The one decision after a failed attempt: stop, and why, or wait this long.
//! It reads no clock and needs no runtime.

use crate::engine::schedule::Draw;
use crate::time::nanos::{Nanos, nanos};
use crate::{Policy, Reason, Verdict};

/// What a call carries from one decision to the next.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(crate) failures: u32,
    /// Retries of inner functions, under `share_tries`.
    pub(crate) inner_retries: u32,
    pub(crate) previous_wait: Nanos,
}

impl Progress {
    pub(crate) const START: Self = Self { failures: 0, inner_retries: 0, previous_wait: 0 };

    /// Retries still allowed beyond the attempt in hand. `None` if unlimited.
    #[inline]
    pub(crate) fn spare(&self, policy: &Policy) -> Option<u32> {
        let used = self.failures.saturating_add(self.inner_retries);
        (!policy.unlimited).then(|| policy.retries.saturating_sub(used))
    }
}

/// What is known when an attempt has failed.
pub(crate) struct Facts {
    pub(crate) verdict: Verdict,
    /// The deadline dropped the attempt.
    pub(crate) expired: bool,
    pub(crate) cancelled: bool,
    /// An enclosing `share_tries` has no retry left.
    pub(crate) shared_tries_spent: bool,
    /// `None` if nothing needs the clock.
    pub(crate) attempt_ran: Option<Nanos>,
    /// The longest wait that the time limits allow. `None` once one has passed.
    pub(crate) time_left: Option<Nanos>,
}

#[inline(always)]
pub(crate) fn decide(
    policy: &Policy,
    progress: &mut Progress,
    facts: &Facts,
    mut draw: impl Draw,
    take_token: impl FnOnce() -> bool,
) -> Result<Nanos, Reason> {
    if facts.attempt_ran.is_some_and(|ran| ran >= policy.reset_after) {
        *progress = Progress::START;
    }
    let spare = progress.spare(policy);
    progress.failures = progress.failures.saturating_add(1);

    if facts.expired {
        return Err(Reason::OutOfTime);
    }
    if matches!(facts.verdict, Verdict::Stop) {
        return Err(Reason::Permanent);
    }
    if spare.is_some_and(|spare| spare == 0 || facts.shared_tries_spent) {
        return Err(Reason::Exhausted);
    }
    if facts.cancelled {
        return Err(Reason::Cancelled);
    }
    let time_left = facts.time_left.ok_or(Reason::OutOfTime)?;

    let mut wait = policy.wait(progress.failures, progress.previous_wait, &mut draw);
    progress.previous_wait = wait;
    if let Verdict::After(hint) | Verdict::Exactly(hint) = facts.verdict {
        let (hint, cap) = (nanos(hint), policy.max_wait);
        if hint > cap && spare.is_some() {
            return Err(Reason::WaitTooLong);
        }
        wait = match facts.verdict {
            Verdict::Exactly(_) => hint,
            _ => wait.max(policy.spread_hint(hint, cap.min(time_left), &mut draw)),
        };
    }
    if wait > time_left {
        return Err(Reason::OutOfTime);
    }
    // Last, so that a retry refused for another reason takes no token.
    if !take_token() {
        return Err(Reason::OverBudget);
    }
    Ok(wait)
}
