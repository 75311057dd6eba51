//! Every decision of a call, in synchronous code. The forms only drive it.
//!
//! A call takes four steps: it is *admitted* to an attempt, which has *succeeded* or *failed*, and
//! after a hook its wait is *confirmed*. [`Engine`] takes them. [`Count`] is the same in less
//! memory, and [`Gated`] is the same with a throttle, a breaker or a hedge.

mod backoff;
mod call;
mod count;
mod decide;
mod failure;
#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
mod gated;
mod policy;
mod progress;
mod schedule;
mod stopwatch;
mod terms;
mod waits;

#[cfg(feature = "std")]
pub(crate) mod nesting;
#[cfg(feature = "std")]
pub(crate) mod scope;
#[cfg(feature = "std")]
pub(crate) mod task;

#[cfg(not(feature = "std"))]
mod bare;
#[cfg(not(feature = "std"))]
use self::bare::{nesting, scope};

#[cfg(test)]
mod tests;

#[cfg(feature = "serde")]
pub(crate) use self::backoff::Randomness;
pub use self::backoff::{Backoff, Jitter};
pub use self::call::{Engine, Hook, Stop, Wait};
pub use self::count::Count;
pub use self::failure::{Failure, Limit};
#[cfg(feature = "serde")]
pub(crate) use self::policy::Field;
pub use self::policy::Policy;
pub use self::progress::Progress;
pub use self::terms::Terms;
pub use self::waits::Waits;

crate::time::with_host! {
    pub(crate) use self::gated::{Admission, Queue, longer_hint};
    pub use self::gated::Gated;
}
