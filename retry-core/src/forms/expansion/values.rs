//! Takes the keys' values in the types that users have at hand.

use core::time::Duration;

use crate::engine::{Backoff, Jitter, Policy};
use crate::time::nanos::{NEVER, Nanos, nanos};

#[diagnostic::on_unimplemented(
    message = "expected a whole number, not `{Self}`",
    label = "this key takes an integer",
    note = "for a `Duration`, write the key without `_ms`"
)]
pub trait Whole: Copy {
    /// Saturates at both ends.
    fn to_u64(self) -> u64;
}

macro_rules! whole {
    ($($int:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Whole for $int {
            #[inline]
            fn to_u64(self) -> u64 {
                u64::try_from(self.max(0)).unwrap_or(u64::MAX)
            }
        }
    )*};
}

whole!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[inline]
pub fn count(count: impl Whole) -> u32 {
    u32::try_from(count.to_u64()).unwrap_or(u32::MAX)
}

#[inline]
pub fn whole(ms: impl Whole) -> u64 {
    ms.to_u64()
}

#[inline]
pub fn limit_ms(ms: impl Whole) -> Nanos {
    nanos(Duration::from_millis(ms.to_u64()))
}

#[diagnostic::on_unimplemented(
    message = "expected a `Duration` or an `Option<Duration>`, not `{Self}`",
    label = "for a number of milliseconds, add `_ms` to the key"
)]
pub trait OptionalDuration: Into<Option<Duration>> {}

#[diagnostic::do_not_recommend]
impl OptionalDuration for Duration {}

#[diagnostic::do_not_recommend]
impl OptionalDuration for Option<Duration> {}

#[inline]
pub fn limit(limit: impl OptionalDuration) -> Nanos {
    limit.into().map_or(NEVER, nanos)
}

#[inline]
pub fn factor(factor: impl Into<f64>) -> f64 {
    factor.into()
}

// These put a wrong type's error on the value, and let a reference or a smart pointer coerce.

#[inline]
pub fn duration(duration: Duration) -> Duration {
    duration
}

#[inline]
pub fn backoff(backoff: Backoff) -> Backoff {
    backoff
}

#[inline]
pub fn jitter(jitter: Jitter) -> Jitter {
    jitter
}

#[inline]
pub fn policy(policy: &Policy) -> &Policy {
    policy
}

#[inline]
pub fn name(name: &str) -> &str {
    name
}

/// No limit is the longest one, and so lifts a limit that `policy = …` brought.
#[inline]
pub fn limit_as_duration(limit: Nanos) -> Duration {
    Duration::from_nanos(limit)
}
