//! Time as 64-bit nanoseconds, which keeps a policy small and its arithmetic cheap.
//! Anything longer than 584 years saturates.

use core::fmt;
use core::num::NonZeroU64;
use core::time::Duration;

pub(crate) type Nanos = u64;

pub(crate) const MILLISECOND: Nanos = 1_000_000;

#[inline]
pub(crate) const fn nanos(duration: Duration) -> Nanos {
    duration
        .as_secs()
        .saturating_mul(1_000 * MILLISECOND)
        .saturating_add(duration.subsec_nanos() as u64)
}

/// A duration whose `Option` takes eight bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Packed(NonZeroU64);

impl Packed {
    #[inline]
    pub(crate) const fn new(duration: Duration) -> Self {
        Self(NonZeroU64::MIN.saturating_add(nanos(duration)))
    }

    #[inline]
    pub(crate) const fn get(self) -> Nanos {
        self.0.get() - 1
    }
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Duration::from_nanos(self.get()).fmt(f)
    }
}
