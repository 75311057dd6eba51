//! Which responses are worth another try.

use http::{HeaderMap, StatusCode};

use super::retry_after::retry_after;
use crate::Verdict;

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
    match status.as_u16() {
        408 | 429 | 500 | 502 | 503 | 504 => {
            retry_after(headers).map_or(Verdict::Retry, Verdict::After)
        }
        _ => Verdict::Stop,
    }
}
