//! The trait and the predicate.

use crate::{Rejected, TimedOut, Verdict};

/// An error or a response that knows whether the same call might succeed later.
///
/// To use [`transient()`] with a type of your own, [derive](macro@crate::Transient) it or implement it:
///
/// ```
/// use retry_core::{Transient, Verdict};
///
/// enum StoreError {
///     Network(std::io::Error),
///     Busy,
///     NoSuchKey,
/// }
///
/// impl Transient for StoreError {
///     fn verdict(&self) -> Verdict {
///         match self {
///             Self::Network(error) => error.verdict(),
///             Self::Busy => Verdict::Retry,
///             Self::NoSuchKey => Verdict::Stop,
///         }
///     }
/// }
/// # assert_eq!(retry_core::transient(&StoreError::Busy), Verdict::Retry);
/// ```
///
/// A `dyn Error` or an `anyhow::Error` is judged by the outermost of its causes that this crate
/// recognises. Your own implementation cannot be found there, though the `source()` of your type
/// is followed.
#[diagnostic::on_unimplemented(
    message = "`transient` does not know which values of `{Self}` are worth another try",
    label = "needs `{Self}: retry_core::Transient`",
    note = "for a type of your own, add `#[derive(retry_core::Transient)]`",
    note = "for a type of anyhow, http, reqwest, reqwest-middleware, tonic or sqlx, turn on the feature of retry-core for that crate and version, such as `anyhow` or `reqwest-0_13`",
    note = "for a type of another crate, make it the `#[from]` field of a type of your own that has the derive"
)]
pub trait Transient {
    /// Whether to try again, and how long the server asked to be left alone.
    fn verdict(&self) -> Verdict;
}

/// For `when` and `when_ok`: retries failures that may pass, and obeys a wait that the server asks
/// for. What is not recognised is permanent.
///
/// The operation must be safe to repeat, because an attempt that timed out or lost its connection
/// may have taken effect. For a database transaction, use `rolled_back`.
///
/// ```
/// use retry_core::{retry, transient};
/// use std::{io, net::SocketAddr, net::TcpStream};
///
/// #[retry(blocking, when = transient)]
/// fn connect(address: SocketAddr) -> io::Result<TcpStream> {
///     TcpStream::connect(address)
/// }
/// ```
///
/// The manual's page `transient` has the table of what is retried.
#[inline]
pub fn transient<T: Transient + ?Sized>(failure: &T) -> Verdict {
    failure.verdict()
}

#[diagnostic::do_not_recommend]
impl Transient for TimedOut {
    fn verdict(&self) -> Verdict {
        Verdict::Retry
    }
}

#[diagnostic::do_not_recommend]
impl Transient for Rejected {
    fn verdict(&self) -> Verdict {
        Verdict::Stop
    }
}

#[diagnostic::do_not_recommend]
impl<T: Transient + ?Sized> Transient for &T {
    fn verdict(&self) -> Verdict {
        T::verdict(self)
    }
}

#[cfg(feature = "std")]
#[diagnostic::do_not_recommend]
impl<T: Transient + ?Sized> Transient for std::boxed::Box<T> {
    fn verdict(&self) -> Verdict {
        T::verdict(self)
    }
}

#[cfg(feature = "std")]
#[diagnostic::do_not_recommend]
impl<T: Transient + ?Sized> Transient for std::sync::Arc<T> {
    fn verdict(&self) -> Verdict {
        T::verdict(self)
    }
}
