//! The trait behind `timer = …`.

use core::ops::Sub;
use core::time::Duration;

/// A clock and a sleep, for `timer = …`: retries on another executor, or without `std`.
///
/// ```
/// use std::time::Duration;
///
/// struct Tokio;
///
/// impl retry_core::Timer for Tokio {
///     type Instant = tokio::time::Instant;
///     type Sleep = tokio::time::Sleep;
///
///     fn now(&self) -> Self::Instant {
///         tokio::time::Instant::now()
///     }
///
///     fn sleep(&self, wait: Duration) -> Self::Sleep {
///         tokio::time::sleep(wait)
///     }
/// }
///
/// #[retry_core::retry(timer = Tokio, timeout_ms = 500)]
/// async fn fetch() -> std::io::Result<()> {
///     Ok(())
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Timer`",
    label = "`timer` takes a value that implements `retry_core::Timer`"
)]
pub trait Timer {
    /// A reading of the clock. A `Duration` since start-up will do.
    type Instant: Copy + Sub<Output = Duration>;

    /// What [`sleep`](Self::sleep) returns. Its output is ignored.
    type Sleep: Future;

    /// Reads the clock, which must never go back. Only time limits call this.
    fn now(&self) -> Self::Instant;

    /// A future that is ready after `wait`.
    ///
    /// A `blocking` function waits for it on the calling thread, so a timer for such functions
    /// alone may block here and return [`core::future::Ready`].
    fn sleep(&self, wait: Duration) -> Self::Sleep;

    super::with_host! {
        /// The seed of the jitter: a number that differs between devices, such as a serial number
        /// or a reading of a hardware generator.
        ///
        /// Required without the `std` feature. With it, the system provides one.
        #[cfg_attr(docsrs, doc(auto_cfg = false))]
        fn seed(&self) -> u64 {
            super::random::draw(u64::MAX)
        }
    }

    super::without_host! {
        /// The seed of the jitter: a number that differs between devices, such as a serial number
        /// or a reading of a hardware generator.
        fn seed(&self) -> u64;
    }
}

macro_rules! forward {
    ($($(#[$only:meta])? $pointer:ty,)*) => {$(
        $(#[$only])?
        #[diagnostic::do_not_recommend]
        impl<T: Timer + ?Sized> Timer for $pointer {
            type Instant = T::Instant;
            type Sleep = T::Sleep;

            fn now(&self) -> T::Instant {
                T::now(self)
            }

            fn sleep(&self, wait: Duration) -> T::Sleep {
                T::sleep(self, wait)
            }

            fn seed(&self) -> u64 {
                T::seed(self)
            }
        }
    )*};
}

forward! {
    &T,
    #[cfg(feature = "std")] std::sync::Arc<T>,
}
