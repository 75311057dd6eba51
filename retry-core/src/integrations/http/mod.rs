//! Retries by HTTP status, after the wait that the server asks for.
//!
//! Needs the `http` feature, which `reqwest-0_13` turns on.
//!
//! The statuses 408, 429, 500, 502, 503 and 504 are retried. The wait is read from `retry-after-ms`,
//! or else from `Retry-After` as seconds or a date.
//!
//! A function that returns the response takes `when_ok = transient`. One that goes on to read the
//! body calls [`check_status`](CheckStatus::check_status) and takes `when = transient`.

mod retry_after;
mod status_error;

use core::time::Duration;

use http::{HeaderMap, Response, StatusCode};
pub use status_error::{CheckStatus, StatusError};

use self::retry_after::retry_after;
use crate::{Transient, Verdict};

/// What `transient` makes of a response, for a response type that it does not know.
///
/// ```
/// use http::{HeaderMap, StatusCode, header::RETRY_AFTER};
/// use retry_core::Verdict;
/// use std::time::Duration;
///
/// let headers = HeaderMap::from_iter([(RETRY_AFTER, 7.into())]);
/// let verdict = retry_core::http::verdict(StatusCode::TOO_MANY_REQUESTS, &headers);
/// assert_eq!(verdict, Verdict::After(Duration::from_secs(7)));
/// ```
pub fn verdict(status: StatusCode, headers: &HeaderMap) -> Verdict {
    verdict_with_hint(status, || retry_after(headers))
}

fn verdict_with_hint(status: StatusCode, hint: impl FnOnce() -> Option<Duration>) -> Verdict {
    match status.verdict() {
        Verdict::Stop => Verdict::Stop,
        retry => hint().map_or(retry, Verdict::After),
    }
}

#[diagnostic::do_not_recommend]
impl Transient for StatusCode {
    fn verdict(&self) -> Verdict {
        Verdict::from(matches!(self.as_u16(), 408 | 429 | 500 | 502 | 503 | 504))
    }
}

#[diagnostic::do_not_recommend]
impl<B> Transient for Response<B> {
    fn verdict(&self) -> Verdict {
        verdict(self.status(), self.headers())
    }
}
