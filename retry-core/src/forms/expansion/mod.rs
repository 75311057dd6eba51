//! The pieces that the attribute's template is made of.

#![allow(missing_docs, missing_debug_implementations)]

mod call;
mod cancel;
mod enclose;
mod failure;
mod hooks;
mod lend;
mod limit;
mod memory;
mod outcome;
mod values;
mod wait;

pub use core::any::type_name_of_val;
pub use core::clone::Clone;
pub use core::option::Option::{None, Some};
pub use core::pin::pin;
pub use core::result::Result::{Err, Ok};

pub use self::call::Call;
pub use self::cancel::Cancel;
pub use self::failure::*;
pub use self::hooks::*;
pub use self::lend::{capture, thaw};
pub use self::limit::{Alarm, Rang};
pub use self::outcome::*;
pub use self::values::*;
pub use crate::time::*;
pub use crate::{
    __default_timer as default_timer, __share_tries as share_tries, __thread_timer as thread_timer,
};
pub use crate::{Backoff, Jitter, Policy, Reason, Verdict};
