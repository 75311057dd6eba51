//! The schedule as a value: its fields, builders and defaults.

use core::fmt;
use core::num::{NonZeroU32, NonZeroU64};
use core::time::Duration;

use crate::nanos::{MILLISECOND, Nanos, Packed};
use crate::schedule::{Backoff, Jitter, Randomness};

/// How often to try, and how long to wait in between.
///
/// The builders are named as the keys of [`retry`](crate::retry) are, and have the same defaults.
/// A field that was not set stays unset, so its default follows later changes to the others.
/// No value panics: each builder says what it makes of a senseless one, and durations saturate
/// at 584 years.
///
/// ```
/// use retry_core::{Backoff, Policy};
/// use std::time::Duration;
///
/// const DB: Policy = Policy::new().tries(3).backoff(Backoff::Fixed).base_ms(5);
///
/// assert!(DB.waits_seeded(1).eq([Duration::from_millis(5); 2]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Policy {
    pub(crate) tries: Option<Tries>,
    pub(crate) backoff: Option<Backoff>,
    pub(crate) base: Option<Packed>,
    pub(crate) factor: Option<Factor>,
    pub(crate) max_wait: Option<Packed>,
    pub(crate) jitter: Option<Randomness>,
    pub(crate) max_elapsed: Option<Packed>,
    pub(crate) reset_after: Option<Packed>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tries {
    AtMost(NonZeroU32),
    Unlimited,
}

/// An `f64` of at least 1, kept as bits so that its `Option` takes eight bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Factor(NonZeroU64);

impl Factor {
    #[inline]
    pub(crate) const fn get(self) -> f64 {
        f64::from_bits(self.0.get())
    }
}

impl fmt::Debug for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl Policy {
    /// The defaults: 3 tries, and waits that double from 100 ms with [`Jitter::Spread`].
    #[inline]
    pub const fn new() -> Self {
        Self {
            tries: None,
            backoff: None,
            base: None,
            factor: None,
            max_wait: None,
            jitter: None,
            max_elapsed: None,
            reset_after: None,
        }
    }

    /// Attempts in all, the first included. 0 counts as 1. The default is 3.
    #[inline]
    pub const fn tries(mut self, tries: u32) -> Self {
        self.tries = Some(Tries::AtMost(NonZeroU32::MIN.saturating_add(tries.saturating_sub(1))));
        self
    }

    /// No limit on the number of attempts.
    #[inline]
    pub const fn unlimited(mut self) -> Self {
        self.tries = Some(Tries::Unlimited);
        self
    }

    /// How the waits grow. The default is [`Backoff::Exp`].
    #[inline]
    pub const fn backoff(mut self, backoff: Backoff) -> Self {
        self.backoff = Some(backoff);
        self
    }

    /// The first wait. The default is 100 ms.
    #[inline]
    pub const fn base(mut self, base: Duration) -> Self {
        self.base = Some(Packed::new(base));
        self
    }

    /// [`base`](Self::base) in milliseconds.
    #[inline]
    pub const fn base_ms(self, ms: u64) -> Self {
        self.base(Duration::from_millis(ms))
    }

    /// The growth of [`Backoff::Exp`]. Below 1, or NaN, counts as 1. The default is 2.
    #[inline]
    pub const fn factor(mut self, factor: f64) -> Self {
        let bits = factor.max(1.0).min(f64::MAX).to_bits();
        self.factor = Some(Factor(NonZeroU64::MIN.saturating_add(bits - 1)));
        self
    }

    /// No wait is longer, jitter included, even if `base` is. The default is 100 × `base`, and at
    /// least 60 s.
    #[inline]
    pub const fn max_wait(mut self, max_wait: Duration) -> Self {
        self.max_wait = Some(Packed::new(max_wait));
        self
    }

    /// [`max_wait`](Self::max_wait) in milliseconds.
    #[inline]
    pub const fn max_wait_ms(self, ms: u64) -> Self {
        self.max_wait(Duration::from_millis(ms))
    }

    /// How the waits are randomised. The default is [`Jitter::Spread`], or [`Jitter::None`] with
    /// [`Backoff::Fixed`].
    #[inline]
    pub const fn jitter(mut self, jitter: Jitter) -> Self {
        self.jitter = Some(Randomness::Named(jitter));
        self
    }

    /// Instead of [`jitter`](Self::jitter): adds 0 to `ms` whole milliseconds to each wait.
    /// Saturates at 49 days.
    #[inline]
    pub const fn jitter_ms(mut self, ms: u64) -> Self {
        let ms = if ms >> u32::BITS == 0 { ms as u32 } else { u32::MAX };
        self.jitter = Some(Randomness::AddMs(ms));
        self
    }

    /// Starts no wait that would end later than this after the call began. Never interrupts an
    /// attempt.
    #[inline]
    pub const fn max_elapsed(mut self, limit: Duration) -> Self {
        self.max_elapsed = Some(Packed::new(limit));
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
        self.reset_after = if healthy.is_zero() { None } else { Some(Packed::new(healthy)) };
        self
    }

    /// [`reset_after`](Self::reset_after) in milliseconds.
    #[inline]
    pub const fn reset_after_ms(self, ms: u64) -> Self {
        self.reset_after(Duration::from_millis(ms))
    }
}

/// The fields with their defaults filled in.
impl Policy {
    /// `None` if unlimited.
    #[inline]
    pub(crate) fn retries(&self) -> Option<u32> {
        match self.tries {
            None => Some(2),
            Some(Tries::AtMost(tries)) => Some(tries.get() - 1),
            Some(Tries::Unlimited) => None,
        }
    }

    #[inline]
    pub(crate) fn growth(&self) -> Backoff {
        self.backoff.unwrap_or(Backoff::Exp)
    }

    #[inline]
    pub(crate) fn first_wait(&self) -> Nanos {
        self.base.map_or(100 * MILLISECOND, Packed::get)
    }

    #[inline]
    pub(crate) fn multiplier(&self) -> f64 {
        self.factor.map_or(2.0, Factor::get)
    }

    #[inline]
    pub(crate) fn cap(&self) -> Nanos {
        match self.max_wait {
            Some(max_wait) => max_wait.get(),
            None => self.first_wait().saturating_mul(100).max(60_000 * MILLISECOND),
        }
    }

    #[inline]
    pub(crate) fn randomness(&self) -> Randomness {
        match (self.jitter, self.backoff) {
            (Some(jitter), _) => jitter,
            (None, Some(Backoff::Fixed)) => Randomness::Named(Jitter::None),
            (None, _) => Randomness::Named(Jitter::Spread),
        }
    }

    #[inline]
    pub(crate) fn needs_clock(&self) -> bool {
        self.max_elapsed.is_some() || self.reset_after.is_some()
    }
}
