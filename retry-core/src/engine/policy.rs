//! The schedule as a value: its fields, builders and defaults.

use core::fmt;
use core::time::Duration;

use super::backoff::{Backoff, Jitter, Randomness};
use crate::time::nanos::{MILLISECOND, NEVER, Nanos, nanos};

const LEAST_DEFAULT_MAX_WAIT: Nanos = 60_000 * MILLISECOND;
const LEAST_UNLIMITED_MAX_HINT: Nanos = 3_600_000 * MILLISECOND;

/// How often to try, and how long to wait in between.
///
/// The builders are named as the keys of [`retry`](crate::retry) are, and have the same defaults.
/// A field that was not set stays unset, so its default follows later changes to the others.
/// No value panics: each builder says what it makes of a senseless one, and durations saturate
/// at 584 years. Policies are equal if the values in force are. With the `serde` feature, it reads from and writes to config files.
///
/// ```
/// use retry_core::{Backoff, Policy};
/// use std::time::Duration;
///
/// const DB: Policy = Policy::new().tries(3).backoff(Backoff::Fixed).base_ms(5);
///
/// assert!(DB.waits_seeded(1).eq([Duration::from_millis(5); 2]));
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Policy {
    // The builders fill in the defaults, so that a retry does not have to.
    /// Counts only if not `unlimited`. As an `Option`, it would make the policy 8 bytes larger.
    pub(crate) retries: u32,
    pub(crate) unlimited: bool,
    pub(crate) backoff: Backoff,
    pub(crate) base: Nanos,
    pub(crate) factor: f64,
    pub(crate) max_wait: Nanos,
    /// Counts only if it was set.
    max_hint: Nanos,
    pub(crate) jitter: Randomness,
    pub(crate) max_elapsed: Nanos,
    pub(crate) reset_after: Nanos,
    /// A bit for each [`Field`] that was set.
    set: u8,
}

/// The fields that have a default.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    Tries,
    Backoff,
    Base,
    Factor,
    MaxWait,
    MaxHint,
    Jitter,
}

impl Policy {
    /// The defaults: 3 tries, and waits that double from 100 ms with [`Jitter::Spread`].
    #[inline]
    pub const fn new() -> Self {
        Self {
            retries: 2,
            unlimited: false,
            backoff: Backoff::Exp,
            base: 100 * MILLISECOND,
            factor: 2.0,
            max_wait: LEAST_DEFAULT_MAX_WAIT,
            max_hint: 0,
            jitter: Randomness::Named(Jitter::Spread),
            max_elapsed: NEVER,
            reset_after: NEVER,
            set: 0,
        }
    }

    /// Attempts in all, the first included. 0 counts as 1. The default is 3.
    #[inline]
    pub const fn tries(mut self, tries: u32) -> Self {
        (self.retries, self.unlimited) = (tries.saturating_sub(1), false);
        self.with_set(Field::Tries)
    }

    /// No limit on the number of attempts.
    #[inline]
    pub const fn unlimited(mut self) -> Self {
        (self.retries, self.unlimited) = (0, true);
        self.with_set(Field::Tries)
    }

    /// How the waits grow. The default is [`Backoff::Exp`].
    #[inline]
    pub const fn backoff(mut self, backoff: Backoff) -> Self {
        self.backoff = backoff;
        if !self.is_set(Field::Jitter) {
            let jitter =
                if matches!(backoff, Backoff::Fixed) { Jitter::None } else { Jitter::Spread };
            self.jitter = Randomness::Named(jitter);
        }
        self.with_set(Field::Backoff)
    }

    /// The first wait. The default is 100 ms.
    #[inline]
    pub const fn base(mut self, base: Duration) -> Self {
        self.base = nanos(base);
        if !self.is_set(Field::MaxWait) {
            // `Ord::max` is not `const`.
            self.max_wait = LEAST_DEFAULT_MAX_WAIT
                + self.base.saturating_mul(100).saturating_sub(LEAST_DEFAULT_MAX_WAIT);
        }
        self.with_set(Field::Base)
    }

    /// [`base`](Self::base) in milliseconds.
    #[inline]
    pub const fn base_ms(self, ms: u64) -> Self {
        self.base(Duration::from_millis(ms))
    }

    /// The growth of [`Backoff::Exp`]. Below 1, or NaN, counts as 1. The default is 2.
    #[inline]
    pub const fn factor(mut self, factor: f64) -> Self {
        self.factor = factor.max(1.0).min(f64::MAX);
        self.with_set(Field::Factor)
    }

    /// No scheduled wait is longer, jitter included, even if `base` is. The default is 100 ×
    /// `base`, and at least 60 s.
    #[inline]
    pub const fn max_wait(mut self, max_wait: Duration) -> Self {
        self.max_wait = nanos(max_wait);
        self.with_set(Field::MaxWait)
    }

    /// [`max_wait`](Self::max_wait) in milliseconds.
    #[inline]
    pub const fn max_wait_ms(self, ms: u64) -> Self {
        self.max_wait(Duration::from_millis(ms))
    }

    /// The longest wait that a server may ask for, before jitter. Over it, limited tries give up,
    /// and unlimited ones wait this long. The default is `max_wait`, and at least an hour if the
    /// tries are unlimited.
    #[inline]
    pub const fn max_hint(mut self, max_hint: Duration) -> Self {
        self.max_hint = nanos(max_hint);
        self.with_set(Field::MaxHint)
    }

    /// [`max_hint`](Self::max_hint) in milliseconds.
    #[inline]
    pub const fn max_hint_ms(self, ms: u64) -> Self {
        self.max_hint(Duration::from_millis(ms))
    }

    /// How the waits are randomised. The default is [`Jitter::Spread`], or [`Jitter::None`] with
    /// [`Backoff::Fixed`].
    #[inline]
    pub const fn jitter(mut self, jitter: Jitter) -> Self {
        self.jitter = Randomness::Named(jitter);
        self.with_set(Field::Jitter)
    }

    /// Instead of [`jitter`](Self::jitter): adds 0 to `ms` whole milliseconds to each wait.
    /// Saturates at 49 days.
    #[inline]
    pub const fn jitter_ms(mut self, ms: u64) -> Self {
        let ms = if ms >> u32::BITS == 0 { ms as u32 } else { u32::MAX };
        self.jitter = Randomness::AddMs(ms);
        self.with_set(Field::Jitter)
    }

    /// Starts no wait that would end later than this after the call began. Never interrupts an
    /// attempt.
    #[inline]
    pub const fn max_elapsed(mut self, limit: Duration) -> Self {
        self.max_elapsed = nanos(limit);
        self
    }

    /// [`max_elapsed`](Self::max_elapsed) in milliseconds.
    #[inline]
    pub const fn max_elapsed_ms(self, ms: u64) -> Self {
        self.max_elapsed(Duration::from_millis(ms))
    }

    /// An attempt that ran this long before it failed counts as the first, so the tries and the
    /// backoff start afresh. Zero turns this off.
    #[inline]
    pub const fn reset_after(mut self, healthy: Duration) -> Self {
        self.reset_after = if healthy.is_zero() { NEVER } else { nanos(healthy) };
        self
    }

    /// [`reset_after`](Self::reset_after) in milliseconds.
    #[inline]
    pub const fn reset_after_ms(self, ms: u64) -> Self {
        self.reset_after(Duration::from_millis(ms))
    }
}

impl Policy {
    #[inline]
    const fn with_set(mut self, field: Field) -> Self {
        self.set |= 1 << field as u8;
        self
    }

    #[inline]
    pub(crate) const fn is_set(&self, field: Field) -> bool {
        self.set & 1 << field as u8 != 0
    }

    /// The `max_hint` in force.
    pub(crate) fn longest_hint(&self) -> Nanos {
        match (self.is_set(Field::MaxHint), self.unlimited) {
            (true, _) => self.max_hint,
            (false, true) => self.max_wait.max(LEAST_UNLIMITED_MAX_HINT),
            (false, false) => self.max_wait,
        }
    }

    /// `None` if unlimited.
    pub(crate) fn limited_tries(&self) -> Option<u32> {
        (!self.unlimited).then_some(self.retries + 1)
    }
}

impl PartialEq for Policy {
    fn eq(&self, other: &Self) -> bool {
        let in_force = |policy: &Self| {
            let Self { backoff, base, factor, max_wait, jitter, max_elapsed, reset_after, .. } =
                *policy;
            let limits = [max_wait, policy.longest_hint(), max_elapsed, reset_after];
            (policy.limited_tries(), backoff, base, factor, jitter, limits)
        };
        in_force(self) == in_force(other)
    }
}

/// The factor is never NaN.
impl Eq for Policy {}

impl Default for Policy {
    fn default() -> Self {
        Self::new()
    }
}

/// Shows the values in force, defaults included.
impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tries = self.retries + 1;
        let limit = |limit| (limit != NEVER).then(|| Duration::from_nanos(limit));
        let (jitter_key, jitter): (_, &dyn fmt::Debug) = match &self.jitter {
            Randomness::Named(jitter) => ("jitter", jitter),
            Randomness::AddMs(ms) => ("jitter_ms", ms),
        };
        f.debug_struct("Policy")
            .field("tries", if self.unlimited { &"unlimited" } else { &tries })
            .field("backoff", &self.backoff)
            .field("base", &Duration::from_nanos(self.base))
            .field("factor", &self.factor)
            .field("max_wait", &Duration::from_nanos(self.max_wait))
            .field("max_hint", &Duration::from_nanos(self.longest_hint()))
            .field(jitter_key, jitter)
            .field("max_elapsed", &limit(self.max_elapsed))
            .field("reset_after", &limit(self.reset_after))
            .finish()
    }
}
