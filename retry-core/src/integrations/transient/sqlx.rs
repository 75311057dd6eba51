//! Database errors: whether they may pass, and what became of the transaction.

use std::boxed::Box;

use sqlx_0_9::Error;
use sqlx_0_9::error::DatabaseError;

use super::chain::{Link, downcast};
use super::connection;
use crate::{TimedOut, Verdict};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    /// It may pass, and the transaction had no effect.
    RolledBack,
    /// It may pass, but a COMMIT may have gone through.
    InDoubt,
    Permanent,
}

impl Failure {
    /// `None` if the link is not sqlx's.
    pub(super) fn of_link(link: &Link, of_causes: Option<Verdict>) -> Option<Self> {
        // `#[error(transparent)]` hides the `sqlx::Error`, and shows only its source.
        downcast::<Error>(link).map(|error| Self::of_error(error, of_causes)).or_else(|| {
            link.downcast_ref::<Box<dyn DatabaseError>>().map(|reply| Self::of_reply(&**reply))
        })
    }

    fn of_error(error: &Error, of_causes: Option<Verdict>) -> Self {
        match error {
            Error::Database(reply) => Self::of_reply(&**reply),
            Error::PoolTimedOut => Self::RolledBack,
            Error::Io(cause) => Self::in_doubt_unless_stopped(connection::verdict(cause)),
            // Their causes are about data and settings, whatever their kind.
            Error::ColumnDecode { .. }
            | Error::Configuration(_)
            | Error::Decode(_)
            | Error::Encode(_) => Self::Permanent,
            // A TLS handshake or a migration, for instance.
            _ => of_causes.map_or(Self::Permanent, Self::in_doubt_unless_stopped),
        }
    }

    fn in_doubt_unless_stopped(verdict: Verdict) -> Self {
        if verdict == Verdict::Stop { Self::Permanent } else { Self::InDoubt }
    }

    /// PostgreSQL and MySQL give a SQLSTATE, which has five characters and may be all digits.
    /// SQLite gives an extended result code, which has at most four.
    fn of_reply(reply: &dyn DatabaseError) -> Self {
        match reply.code() {
            Some(code) if code.len() == 5 => Self::of_sqlstate(&code),
            Some(code) => code.parse().map_or(Self::Permanent, Self::of_sqlite_code),
            None => Self::Permanent,
        }
    }

    fn of_sqlstate(sqlstate: &str) -> Self {
        match sqlstate {
            "40001" // serialization failure; a deadlock in MySQL
            | "40P01" // deadlock
            | "53300" // too many connections
            | "57P03" // starting up or shutting down
            | "08001" // could not connect
            | "08004" // connection rejected
            => Self::RolledBack,
            "57P01" // connection ended by an administrator
            | "08006" // connection failure
            | "08007" // transaction resolution unknown
            | "40003" // statement completion unknown
            => Self::InDoubt,
            _ => Self::Permanent,
        }
    }

    fn of_sqlite_code(extended: u16) -> Self {
        const BUSY: u8 = 5;
        const LOCKED: u8 = 6;
        let [primary, _detail] = extended.to_le_bytes();
        if matches!(primary, BUSY | LOCKED) { Self::RolledBack } else { Self::Permanent }
    }

    fn verdict(self) -> Verdict {
        Verdict::from(self != Self::Permanent)
    }
}

pub(super) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
    Failure::of_link(link, of_causes).map(Failure::verdict)
}

/// Gives `Io` of kind `TimedOut`, which `rolled_back` does not retry: the attempt may have been
/// dropped during its COMMIT.
impl From<TimedOut> for Error {
    fn from(timed_out: TimedOut) -> Self {
        Self::Io(timed_out.into())
    }
}
