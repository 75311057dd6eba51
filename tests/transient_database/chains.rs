//! A busy database's error, wrapped in other errors.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use retry_core::{Rejected, TimedOut, rolled_back, transient};

use crate::sqlite::Database;
use crate::verdicts::{IN_DOUBT, PERMANENT, ROLLED_BACK, Verdicts, verdicts};

#[derive(Debug, thiserror::Error)]
enum AppError {
    #[error("the transfer failed")]
    Caused(#[source] sqlx::Error),
    #[error(transparent)]
    Transparent(sqlx::Error),
}

async fn busy() -> sqlx::Error {
    Database::new().await.busy_error().await
}

fn boxed(error: impl Error + 'static) -> Verdicts {
    let error: Box<dyn Error> = Box::new(error);
    [transient(&error), rolled_back(&error)]
}

#[tokio::test]
async fn plain_wrappers_are_seen_through() {
    assert_eq!(boxed(AppError::Caused(busy().await)), ROLLED_BACK);
    assert_eq!(boxed(AppError::Transparent(busy().await)), ROLLED_BACK);
    assert_eq!(boxed(io::Error::other(busy().await)), ROLLED_BACK);
    assert_eq!(boxed(Arc::new(sqlx::Error::PoolTimedOut)), ROLLED_BACK);
}

#[tokio::test]
async fn a_lost_connection_stays_in_doubt_whatever_its_cause() {
    assert_eq!(boxed(io::Error::new(ErrorKind::ConnectionReset, busy().await)), IN_DOUBT);
    assert_eq!(boxed(sqlx::Error::Io(io::Error::other(busy().await))), IN_DOUBT);
    assert_eq!(boxed(sqlx::Error::Io(io::Error::other("failed to look up the host"))), IN_DOUBT);
    assert_eq!(boxed(AppError::Transparent(TimedOut.into())), IN_DOUBT);
    assert_eq!(boxed(TimedOut), IN_DOUBT);
}

#[tokio::test]
async fn a_permanent_error_stays_so_whatever_its_cause() {
    assert_eq!(boxed(io::Error::new(ErrorKind::InvalidData, busy().await)), PERMANENT);
    let short_value = io::Error::from(ErrorKind::UnexpectedEof);
    assert_eq!(boxed(sqlx::Error::Decode(short_value.into())), PERMANENT);
    assert_eq!(boxed(sqlx::Error::Io(ErrorKind::InvalidData.into())), PERMANENT);
}

#[test]
fn a_box_inside_anyhow_is_seen_through() {
    let error = anyhow::Error::from_boxed(sqlx::Error::PoolTimedOut.into());
    assert_eq!([transient(&error), rolled_back(&error)], ROLLED_BACK);
}

#[test]
fn a_call_that_was_never_sent_is_permanent() {
    assert_eq!(verdicts(Rejected.into()), PERMANENT);
    assert_eq!(verdicts(io::Error::new(ErrorKind::ConnectionRefused, Rejected).into()), PERMANENT);
}
