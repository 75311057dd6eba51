//! The decision after a failed attempt: stop, and why, or wait this long.
//! It reads no clock and has no effect.

use super::policy::Policy;
use super::schedule::Draw;
use crate::info::{Reason, Verdict};
use crate::time::nanos::{NEVER, Nanos, nanos};

/// What a call carries from one decision to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) failures: u32,
    /// Retries of inner functions, under `share_tries`.
    pub(super) inner_retries: u32,
    pub(super) previous_wait: Nanos,
}

impl Tally {
    pub(super) fn tries_used(&self) -> u32 {
        self.failures.saturating_add(self.inner_retries)
    }

    /// Retries still allowed beyond the attempt in hand. `None` if unlimited.
    pub(super) fn spare(&self, policy: &Policy) -> Option<u32> {
        (!policy.unlimited).then(|| policy.retries.saturating_sub(self.tries_used()))
    }
}

/// What is known when an attempt has failed.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub(super) verdict: Verdict,
    /// The attempt was dropped at the deadline.
    pub(super) expired: bool,
    pub(super) cancelled: bool,
    /// An enclosing `share_tries` has no retry left.
    pub(super) shared_tries_spent: bool,
    /// The longest wait that the time limits allow. `None` once one has passed.
    pub(super) time_left: Option<Nanos>,
}

impl Facts {
    /// Nothing speaks against a retry as scheduled.
    pub(super) const PLAIN: Self = Self {
        verdict: Verdict::Retry,
        expired: false,
        cancelled: false,
        shared_tries_spent: false,
        time_left: Some(NEVER),
    };
}

#[inline(always)]
pub(super) fn decide(
    policy: &Policy,
    tally: &mut Tally,
    facts: &Facts,
    mut draw: impl Draw,
) -> Result<Nanos, Reason> {
    let spare = tally.spare(policy);
    tally.failures = tally.failures.saturating_add(1);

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

    let scheduled = policy.wait(tally.failures, tally.previous_wait, &mut draw);
    tally.previous_wait = scheduled;
    let wait = match facts.verdict {
        Verdict::After(hint) => {
            let hint = allowed_hint(policy, nanos(hint))?;
            scheduled.max(policy.spread_hint(hint, time_left, &mut draw))
        }
        Verdict::Exactly(hint) => allowed_hint(policy, nanos(hint))?,
        Verdict::Retry | Verdict::Stop => scheduled,
    };
    if wait > time_left { Err(Reason::OutOfTime) } else { Ok(wait) }
}

fn allowed_hint(policy: &Policy, hint: Nanos) -> Result<Nanos, Reason> {
    let longest = policy.longest_hint();
    if hint > longest && !policy.unlimited {
        return Err(Reason::WaitTooLong);
    }
    Ok(hint.min(longest))
}
