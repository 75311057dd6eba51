//! sqlx's errors.

use std::boxed::Box;
use std::io::{self, ErrorKind};
use std::string::ToString;

use super::chain::{Link, downcast};
use super::connection;
use super::database::Failure;
use super::io::is_failed_lookup;
use crate::{Rejected, TimedOut, Verdict};

macro_rules! rules {
    ($version:ident, $sqlx:ident) => {
        mod $version {
            use $sqlx::Error;
            use $sqlx::error::DatabaseError;

            use super::*;

            pub(super) fn failure(link: &Link, of_causes: Option<Verdict>) -> Option<Failure> {
                // `#[error(transparent)]` hides the `sqlx::Error`, and shows only its source.
                if let Some(reply) = link.downcast_ref::<Box<dyn DatabaseError>>() {
                    return Some(of_reply(&**reply));
                }
                Some(match downcast(link)? {
                    Error::Database(reply) => of_reply(&**reply),
                    Error::PoolTimedOut => Failure::RolledBack,
                    Error::Io(cause) => of_io(cause),
                    // Their causes are about data and settings, whatever their kind.
                    Error::ColumnDecode { .. }
                    | Error::Configuration(_)
                    | Error::Decode(_)
                    | Error::Encode(_) => Failure::Permanent,
                    // A TLS handshake or a migration, for instance.
                    _ => of_causes.map_or(Failure::Permanent, in_doubt_unless_stopped),
                })
            }

            fn of_reply(reply: &dyn DatabaseError) -> Failure {
                mysql_number(&reply.to_string(), reply.message())
                    .and_then(|number| Failure::of_mysql_number(number, reply.message()))
                    .or_else(|| Some(Failure::of_code(&reply.code()?, reply.message())))
                    .unwrap_or(Failure::Permanent)
            }

            /// Gives `Io` of kind `TimedOut`, which `rolled_back` does not retry: the attempt may
            /// have been dropped during its COMMIT.
            impl From<TimedOut> for Error {
                fn from(timed_out: TimedOut) -> Self {
                    Self::Io(timed_out.into())
                }
            }

            /// Gives `Io`, which neither `transient` nor `rolled_back` retries.
            impl From<Rejected> for Error {
                fn from(rejected: Rejected) -> Self {
                    Self::Io(rejected.into())
                }
            }
        }
    };
}

#[cfg(feature = "sqlx-0_8")]
rules!(v0_8, sqlx_0_8);
#[cfg(feature = "sqlx-0_9")]
rules!(v0_9, sqlx_0_9);

/// `None` if the link is not sqlx's.
pub(super) fn failure(link: &Link, of_causes: Option<Verdict>) -> Option<Failure> {
    let versions = [
        #[cfg(feature = "sqlx-0_8")]
        v0_8::failure,
        #[cfg(feature = "sqlx-0_9")]
        v0_9::failure,
    ];
    versions.iter().find_map(|failure| failure(link, of_causes))
}

pub(super) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
    failure(link, of_causes).map(|failure| Verdict::from(failure != Failure::Permanent))
}

fn of_io(error: &io::Error) -> Failure {
    match error.kind() {
        ErrorKind::ConnectionRefused => Failure::RolledBack,
        _ if is_failed_lookup(error) => Failure::RolledBack,
        // A certificate or a key that the options name.
        ErrorKind::NotFound | ErrorKind::IsADirectory | ErrorKind::NotADirectory => {
            Failure::Permanent
        }
        _ => in_doubt_unless_stopped(connection::verdict(error)),
    }
}

fn in_doubt_unless_stopped(verdict: Verdict) -> Failure {
    if verdict == Verdict::Stop { Failure::Permanent } else { Failure::InDoubt }
}

/// A MySQL error prints as `1205 (HY000): message` or `1040: message`. Asking it for its number
/// would bring that driver into every build.
fn mysql_number(printed: &str, message: &str) -> Option<u16> {
    printed.strip_suffix(message)?.strip_suffix(": ")?.split(' ').next()?.parse().ok()
}
