//! Retries a transaction only when it is known to have had no effect.

use core::error::Error;
use std::boxed::Box;
use std::sync::Arc;

use super::causes::judge;
use super::chain::{Link, links};
use super::sqlx::Failure;
use crate::Verdict;

/// For `when`, on a body that is one database transaction: retries only the failures that may pass
/// and after which nothing was committed.
///
/// Those are a serialization failure, a deadlock, a busy or locked SQLite database, a pool timeout
/// and a server that turns the connection down. A lost connection and a timeout are returned,
/// because the COMMIT may have gone through.
///
/// It takes `sqlx::Error`, `Box<dyn Error>` and `anyhow::Error`. In a chain of causes the outermost
/// error that `transient` recognises decides, and is retried only if it is sqlx's.
///
/// Needs the `sqlx-0_9` feature.
///
/// ```
/// # use sqlx_0_9 as sqlx;
/// use retry_core::{TimedOut, Verdict, rolled_back};
///
/// assert_eq!(rolled_back(&sqlx::Error::PoolTimedOut), Verdict::Retry);
/// assert_eq!(rolled_back(&sqlx::Error::from(TimedOut)), Verdict::Stop);
/// ```
pub fn rolled_back<E: TransactionError + ?Sized>(error: &E) -> Verdict {
    let deciding = links(error.chain()).find(|&link| judge(link, None).is_some());
    Verdict::from(
        deciding.and_then(|link| Failure::of_link(link, None)) == Some(Failure::RolledBack),
    )
}

#[diagnostic::on_unimplemented(
    message = "`rolled_back` cannot look for a `sqlx::Error` in `{Self}`",
    label = "expected the `Error` of sqlx 0.9, `Box<dyn Error>` or, with the feature `anyhow`, `anyhow::Error`",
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

starts_a_chain!(sqlx_0_9::Error, dyn Error, dyn Error + Send, dyn Error + Send + Sync);

#[cfg(feature = "anyhow")]
#[diagnostic::do_not_recommend]
impl TransactionError for anyhow::Error {
    fn chain(&self) -> &Link {
        self.as_ref()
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
