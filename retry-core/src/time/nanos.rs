//! Time as 64-bit nanoseconds, which keeps a policy small and its arithmetic cheap.
//! Anything longer than 584 years saturates.

use core::time::Duration;

pub(crate) type Nanos = u64;

/// A limit that is never reached.
pub(crate) const NEVER: Nanos = Nanos::MAX;

pub(crate) const MILLISECOND: Nanos = 1_000_000;

#[inline]
pub(crate) const fn nanos(duration: Duration) -> Nanos {
    duration
        .as_secs()
        .saturating_mul(1_000 * MILLISECOND)
        .saturating_add(duration.subsec_nanos() as u64)
}
