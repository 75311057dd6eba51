//! Takes the keys' values in the types that users have at hand.

use core::time::Duration;

use crate::time::nanos::{NEVER, nanos};
use crate::{Backoff, Jitter, Policy};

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
pub fn limit_ms(ms: impl Whole) -> Option<Duration> {
    Some(Duration::from_millis(ms.to_u64()))
}

#[diagnostic::on_unimplemented(
    message = "expected a `Duration` or an `Option<Duration>`, not `{Self}`",
    label = "for a number of milliseconds, add `_ms` to the key"
)]
pub trait Limit: Into<Option<Duration>> {}

#[diagnostic::do_not_recommend]
impl Limit for Duration {}

#[diagnostic::do_not_recommend]
impl Limit for Option<Duration> {}

#[inline]
pub fn limit(limit: impl Limit) -> Option<Duration> {
    limit.into()
}

#[inline]
pub fn factor(factor: impl Into<f64>) -> f64 {
    factor.into()
}

// These put a wrong type's error on the value, and let a reference or a smart pointer coerce.

#[inline(always)]
pub fn duration(duration: Duration) -> Duration {
    duration
}

#[inline(always)]
pub fn backoff(backoff: Backoff) -> Backoff {
    backoff
}

#[inline(always)]
pub fn jitter(jitter: Jitter) -> Jitter {
    jitter
}

#[inline(always)]
pub fn policy(policy: &Policy) -> &Policy {
    policy
}

// `None` lifts a limit that `policy = …` brought.

#[inline]
pub fn max_elapsed(policy: Policy, limit: Option<Duration>) -> Policy {
    policy.max_elapsed(limit.unwrap_or(Duration::MAX))
}

#[inline]
pub fn reset_after(policy: Policy, healthy: Option<Duration>) -> Policy {
    policy.reset_after(healthy.unwrap_or_default())
}

/// A deadline is also a `max_elapsed`, and the earlier one wins.
#[inline]
pub fn deadline(mut policy: Policy, deadline: Option<Duration>) -> Policy {
    policy.max_elapsed = policy.max_elapsed.min(deadline.map_or(NEVER, nanos));
    policy
}
