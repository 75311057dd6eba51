//! gRPC statuses, and the server's pushback.

use core::time::Duration;
use std::string::ToString;
use std::sync::Arc;

use tonic_0_14::{Code, ConnectError, Status, TimeoutExpired};

use super::chain::{Link, downcast};
use super::connection;
use crate::integrations::digits::saturating_number;
use crate::{TimedOut, Verdict};

fn verdict(status: &Status, of_causes: Option<Verdict>) -> Verdict {
    let by_code = match status.code() {
        Code::Unavailable => connection::verdict(status),
        Code::DeadlineExceeded => Verdict::Retry,
        // Without a pushback it may be a quota, or a message that is too large.
        Code::ResourceExhausted => return pushback(status).unwrap_or(Verdict::Stop),
        Code::Cancelled if is_timeout(status) => Verdict::Retry,
        // What tonic makes of a connection lost mid-call. A status that the server sent has
        // no source.
        Code::Cancelled | Code::Internal | Code::Unknown => of_causes.unwrap_or(Verdict::Stop),
        _ => Verdict::Stop,
    };
    match by_code {
        Verdict::Retry => pushback(status).unwrap_or(by_code),
        _ => by_code,
    }
}

/// A tonic server enforces the client's timeout too, and when it is first only the text arrives.
fn is_timeout(status: &Status) -> bool {
    status.message() == TimeoutExpired(()).to_string()
}

/// In gRPC, a negative or malformed pushback means "do not retry".
fn pushback(status: &Status) -> Option<Verdict> {
    let value = status.metadata().get("grpc-retry-pushback-ms")?;
    let millis = value.to_str().ok().and_then(saturating_number);
    Some(millis.map_or(Verdict::Stop, |millis| Verdict::After(Duration::from_millis(millis))))
}

pub(super) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
    // `Endpoint::connect` fails with a `ConnectError` as its cause, and no status.
    downcast::<Status>(link)
        .map(|status| verdict(status, of_causes))
        .or_else(|| downcast::<ConnectError>(link).map(|error| connection::verdict(error)))
}

/// Gives `DeadlineExceeded`.
impl From<TimedOut> for Status {
    fn from(timed_out: TimedOut) -> Self {
        let mut status = Self::deadline_exceeded(timed_out.to_string());
        status.set_source(Arc::new(timed_out));
        status
    }
}
