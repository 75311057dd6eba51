//! What the calls to one server share.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use crate::time::{with_host, without_host};

#[cfg(target_has_atomic = "ptr")]
mod budget;
#[cfg(target_has_atomic = "ptr")]
pub use self::budget::Budget;

with_host! {
    pub use self::breaker::Breaker;
    pub(crate) use self::breaker::Streak;
    pub use self::hedge::Hedge;
    pub(crate) use self::hedge::Start;
    pub use self::throttle::Throttle;
    pub(crate) use self::throttle::{Pass, Place, Turn};
}

// Not inside the macro, where rustfmt would not find them.
#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
mod breaker;
#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
mod hedge;
#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
mod throttle;

/// Without compare-and-swap there is no budget.
#[cfg(not(target_has_atomic = "ptr"))]
pub enum Budget {}

#[cfg(not(target_has_atomic = "ptr"))]
impl Budget {
    pub(crate) fn take(&self) -> bool {
        match *self {}
    }

    pub(crate) fn refund(&self) {}

    pub(crate) fn earn(&self) {}
}

without_host! {
    pub enum Throttle {}
    pub enum Breaker {}
    pub enum Hedge {}
}

/// Those of them that one call names.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub budget: Option<&'a Budget>,
    pub throttle: Option<&'a Throttle>,
    pub breaker: Option<&'a Breaker>,
    pub hedge: Option<&'a Hedge>,
}

impl Shared<'_> {
    pub const NONE: Self = Self { budget: None, throttle: None, breaker: None, hedge: None };
}
