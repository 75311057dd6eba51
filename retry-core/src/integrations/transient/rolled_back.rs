//! Retries a transaction only when it is known to have had no effect.

use core::error::Error;
use std::boxed::Box;
use std::sync::Arc;

use super::causes::{is_rejected, judge};
use super::chain::{Link, links};
use super::database::Failure;
use super::sqlx::failure;
use crate::Verdict;

/// For `when`, on a body that is one database transaction: retries only the failures that may pass
/// and after which nothing was committed.
///
/// A lost connection and a timeout are returned, because the COMMIT may have gone through. The
/// manual's page `transient` lists the errors.
///
/// It takes `sqlx::Error`, `Box<dyn Error>` and `anyhow::Error`. In a chain of causes the outermost
/// error that `transient` recognises decides, and is retried only if it is sqlx's.
///
/// Needs the feature `sqlx-0_8` or `sqlx-0_9`.
///
/// ```
/// # #[cfg(feature = "sqlx-0_9")] use sqlx_0_9 as sqlx;
/// # #[cfg(not(feature = "sqlx-0_9"))] use sqlx_0_8 as sqlx;
/// use retry_core::{TimedOut, Verdict, rolled_back};
///
/// assert_eq!(rolled_back(&sqlx::Error::PoolTimedOut), Verdict::Retry);
/// assert_eq!(rolled_back(&sqlx::Error::from(TimedOut)), Verdict::Stop);
/// ```
pub fn rolled_back<E: TransactionError + ?Sized>(error: &E) -> Verdict {
    let deciding = links(error.chain()).find(|&link| judge(link, None).is_some());
    let failure = deciding.and_then(|link| failure(link, None));
    Verdict::from(failure == Some(Failure::RolledBack) && !is_rejected(error.chain()))
}

#[diagnostic::on_unimplemented(
    message = "`rolled_back` cannot look for a `sqlx::Error` in `{Self}`",
    label = "expected the `Error` of sqlx with its version's feature on, `Box<dyn Error>` or, with the feature `anyhow`, `anyhow::Error`",
    note = "for an error type of your own, write `when = |error| match error {{ {Self}::Database(error) => rolled_back(error), _ => Verdict::Stop }}`"
)]
pub trait TransactionError {
    fn chain(&self) -> &Link;
}

macro_rules! starts_a_chain {
    ($($error:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl TransactionError for $error {
            fn chain(&self) -> &Link {
                self
            }
        }
    )*};
}

starts_a_chain!(dyn Error, dyn Error + Send, dyn Error + Send + Sync);
#[cfg(feature = "sqlx-0_8")]
starts_a_chain!(sqlx_0_8::Error);
#[cfg(feature = "sqlx-0_9")]
starts_a_chain!(sqlx_0_9::Error);

#[cfg(feature = "anyhow")]
#[diagnostic::do_not_recommend]
impl TransactionError for anyhow::Error {
    fn chain(&self) -> &Link {
        super::chain::in_anyhow(self)
    }
}

macro_rules! points_to_a_chain {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<E: TransactionError + ?Sized> TransactionError for $pointer {
            fn chain(&self) -> &Link {
                E::chain(self)
            }
        }
    )*};
}

points_to_a_chain!(&E, Box<E>, Arc<E>);
