//! What the functions around a call impose on it: shared tries, a deadline, a test scope.

#[cfg(feature = "std")]
#[path = "thread.rs"]
mod storage;
#[cfg(not(feature = "std"))]
#[path = "bare.rs"]
mod storage;

pub(crate) use storage::*;

use crate::time::nanos::Nanos;

/// What inner functions have used of an enclosing function's limits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) retries: u32,
    /// Waits that a test scope skipped. They count as time that passed.
    pub(crate) skipped: Nanos,
}

/// `share_tries` needs a thread-local.
#[cfg(feature = "std")]
#[doc(hidden)]
#[macro_export]
macro_rules! __share_tries {
    () => {};
}

#[cfg(not(feature = "std"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __share_tries {
    () => {
        ::core::compile_error!(
            "`share_tries` needs retry-core's `std` feature: turn it on, or remove the key"
        )
    };
}
