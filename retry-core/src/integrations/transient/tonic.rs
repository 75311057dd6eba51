//! tonic's statuses and connection errors.

use core::error::Error;
use std::string::ToString;
use std::sync::Arc;

use super::chain::{Link, downcast};
use super::{connection, grpc};
use crate::{Rejected, TimedOut, Verdict};

macro_rules! rules {
    ($version:ident, $tonic:ident) => {
        pub(super) mod $version {
            use $tonic::{Code, ConnectError, Status, TimeoutExpired};

            use super::*;

            pub(crate) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
                // `Endpoint::connect` fails with a `ConnectError` as its cause, and no status.
                let connecting = || downcast::<ConnectError>(link).map(|_| judge_connecting(link));
                downcast(link).map(|status| judge_status(status, of_causes)).or_else(connecting)
            }

            /// A status that the server sent has no causes. One that tonic made of a failed
            /// connection does.
            fn judge_status(status: &Status, of_causes: Option<Verdict>) -> Verdict {
                let hint = || {
                    let pushback = status.metadata().get(grpc::PUSHBACK);
                    grpc::hint(pushback.map(|value| value.as_encoded_bytes()), status.details())
                };
                let by_code = match status.code() {
                    Code::Unavailable => of_causes.unwrap_or(Verdict::Retry),
                    Code::DeadlineExceeded => Verdict::Retry,
                    // With no hint it may be a daily quota, or a message that is too large.
                    Code::ResourceExhausted => return hint().or(of_causes).unwrap_or(Verdict::Stop),
                    // A tonic server enforces the client's timeout too, and sends only the text.
                    Code::Cancelled if status.message() == TimeoutExpired(()).to_string() => {
                        Verdict::Retry
                    }
                    Code::Internal | Code::Unknown if is_cut_short(status.message()) => {
                        Verdict::Retry
                    }
                    Code::Cancelled | Code::Internal | Code::Unknown => {
                        of_causes.unwrap_or(Verdict::Stop)
                    }
                    _ => Verdict::Stop,
                };
                if by_code == Verdict::Stop { by_code } else { hint().unwrap_or(by_code) }
            }

            fn caused_by(code: Code, cause: Arc<dyn Error + Send + Sync>) -> Status {
                let mut status = Status::new(code, cause.to_string());
                status.set_source(cause);
                status
            }

            /// Gives `DeadlineExceeded`.
            impl From<TimedOut> for Status {
                fn from(timed_out: TimedOut) -> Self {
                    caused_by(Code::DeadlineExceeded, Arc::new(timed_out))
                }
            }

            /// Gives `Unavailable`, which `transient` knows by its source and does not retry.
            impl From<Rejected> for Status {
                fn from(rejected: Rejected) -> Self {
                    caused_by(Code::Unavailable, Arc::new(rejected))
                }
            }
        }
    };
}

#[cfg(feature = "tonic-0_13")]
rules!(v0_13, tonic_0_13);
#[cfg(feature = "tonic-0_14")]
rules!(v0_14, tonic_0_14);

/// tonic's types for a wrong TLS set-up are private, and have no source.
fn judge_connecting(error: &Link) -> Verdict {
    match error.to_string().as_str() {
        "Connecting to HTTPS without TLS enabled" | "HTTP/2 was not negotiated." => Verdict::Stop,
        _ => connection::verdict(error),
    }
}

/// What tonic says of a response that a proxy ended early.
fn is_cut_short(message: &str) -> bool {
    message.starts_with("protocol error: missing grpc-status trailer")
        || message == "Unexpected EOF decoding stream."
}
