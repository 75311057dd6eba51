//! What the code that `#[retry]` and `retrying!` generate calls, beside the engine.

#![allow(missing_docs, missing_debug_implementations)]

mod arguments;
mod cancel;
mod describe;
mod errors;
mod features;
mod handles;
mod hooks;
mod limit;
pub(super) mod probe;
mod values;

#[cfg(feature = "std")]
mod nested;

#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
mod race;
#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
mod turn;

pub use core::any::type_name_of_val;
pub use core::clone::Clone;
pub use core::convert::identity;
pub use core::future::IntoFuture;
pub use core::option::Option::{None, Some};
pub use core::pin::pin;
pub use core::result::Result::{Err, Ok};

pub use self::arguments::*;
pub use self::cancel::Cancel;
pub use self::describe::describe;
pub use self::errors::*;
pub use self::handles::*;
pub use self::hooks::*;
pub use self::limit::{Alarm, limited};
#[cfg(feature = "std")]
pub use self::nested::sharing;
pub use self::probe::Probe;
pub use self::values::*;
pub use super::outcome::Outcome;
pub use crate::engine::{
    Backoff, Count, Engine, Failure, Hook, Jitter, Policy, Progress, Stop, Terms,
};
pub use crate::events::Level;
pub use crate::info::Verdict;
pub use crate::shared::Shared;
#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
pub use crate::time::Thread;
pub use crate::time::{AsyncClock, BlockingClock, lasting_timer, timer};
pub use crate::{
    __default_timer as default_timer, __in_place as in_place, __needs_std as needs_std,
    __thread_timer as thread_timer,
};

crate::time::with_host! {
    pub use self::race::{Race, Step};
    pub use self::turn::{block_until_turn, wait_for_turn};
    pub use crate::engine::Gated;
    pub use crate::time::Host;
}
