//! The arithmetic of one wait: growth, cap and jitter.

use super::backoff::{Backoff, Jitter, Randomness};
use super::policy::Policy;
use crate::time::nanos::{MILLISECOND, Nanos, nanos};

/// A source of jitter: gives a number from 0 to its argument, inclusive.
pub(crate) trait Draw: FnMut(u64) -> u64 {}

impl<F: FnMut(u64) -> u64> Draw for F {}

impl Policy {
    /// The wait after attempt number `failed`, given the wait before it.
    #[inline(always)]
    pub(crate) fn wait(&self, failed: u32, previous: Nanos, draw: &mut impl Draw) -> Nanos {
        let cap = self.max_wait;
        let wait = self.grown(failed).min(cap);
        let (top, width) = match self.jitter {
            Randomness::Named(Jitter::None) => return wait,
            Randomness::Named(Jitter::Spread) => (wait.saturating_add(wait / 2).min(cap), wait / 2),
            Randomness::Named(Jitter::Full) => (wait, wait),
            Randomness::Named(Jitter::Equal) => (wait, wait / 2),
            Randomness::Named(Jitter::Decorrelated) => {
                let base = self.base;
                let top = previous.max(base).saturating_mul(3).min(cap);
                // The floor gives way only to a cap so near `base` that it would leave no range.
                (top, top - base.min(top / 3))
            }
            Randomness::AddMs(ms) => {
                let ms = u64::from(ms).min(cap / MILLISECOND);
                let top = wait.saturating_add(ms * MILLISECOND).min(cap);
                return top - draw(ms) * MILLISECOND;
            }
        };
        top - draw(width)
    }

    /// A server's `hint` plus up to a tenth, as far as that stays within `ceiling`.
    pub(crate) fn spread_hint(&self, hint: Nanos, ceiling: Nanos, draw: &mut impl Draw) -> Nanos {
        let allowed = match self.jitter {
            Randomness::Named(Jitter::None) => return hint,
            Randomness::Named(_) => Nanos::MAX,
            Randomness::AddMs(ms) => u64::from(ms) * MILLISECOND,
        };
        hint + draw(allowed.min(hint / 10).min(ceiling.saturating_sub(hint)))
    }

    #[inline(always)]
    fn grown(&self, failed: u32) -> Nanos {
        let multiple = match self.backoff {
            // The default needs no floating point.
            Backoff::Exp if self.factor == 2.0 && failed <= u64::BITS => 1 << (failed - 1),
            // The cast saturates, and makes 0 of 0 × ∞.
            Backoff::Exp => {
                return (self.base as f64 * power(self.factor, failed - 1) + 0.5) as Nanos;
            }
            Backoff::Fixed => 1,
            Backoff::Linear => failed.into(),
            Backoff::Fib => fibonacci(failed),
            Backoff::Custom(wait) => return nanos(wait(failed)),
        };
        self.base.saturating_mul(multiple)
    }
}

/// `f64::powi` needs `std`.
fn power(mut factor: f64, mut exponent: u32) -> f64 {
    let mut product = 1.0;
    while exponent != 0 {
        if exponent % 2 == 1 {
            product *= factor;
        }
        factor *= factor;
        exponent /= 2;
    }
    product
}

fn fibonacci(n: u32) -> u64 {
    (1..n)
        .try_fold((0u64, 1u64), |(a, b), _| Some((b, a.checked_add(b)?)))
        .map_or(u64::MAX, |(_, b)| b)
}
