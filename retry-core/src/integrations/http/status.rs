//! Which responses are worth another try.

use core::time::Duration;

use http::{HeaderMap, StatusCode};

use super::header::{retry_after, text};
use super::quota;
use crate::Verdict;

/// `Verdict::Exactly` replaces the backoff, so without a floor a server could make a client spin.
const SHORTEST_EXACT_WAIT: Duration = Duration::from_millis(10);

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
    if !is_error(status) {
        return Verdict::Stop;
    }
    let wait = asked_wait(status, headers);
    if !servers_choice(headers).unwrap_or_else(|| may_pass(status, wait.is_some())) {
        return Verdict::Stop;
    }
    match wait {
        Some(Duration::ZERO) if is_about_one_resource(status) => Verdict::Retry,
        Some(wait) if is_about_one_resource(status) => {
            Verdict::Exactly(wait.max(SHORTEST_EXACT_WAIT))
        }
        Some(wait) => Verdict::After(wait),
        None if matches!(status.as_u16(), 429 | 529) => Verdict::BUSY,
        None => Verdict::Retry,
    }
}

pub(super) fn is_error(status: StatusCode) -> bool {
    status.is_client_error() || status.is_server_error()
}

pub(super) fn asked_wait(status: StatusCode, headers: &HeaderMap) -> Option<Duration> {
    // A spent quota does not explain a conflict, and must not get it retried.
    let renewal = || quota::renewal(status, headers).filter(|_| !is_about_one_resource(status));
    retry_after(headers).or_else(renewal)
}

fn servers_choice(headers: &HeaderMap) -> Option<bool> {
    let choice = |name| text(headers, name)?.to_ascii_lowercase().parse().ok();
    choice("x-should-retry").or_else(|| choice("stripe-should-retry"))
}

fn may_pass(status: StatusCode, asks_for_a_wait: bool) -> bool {
    match status.as_u16() {
        408 | 425 | 429 | 500 | 502..=504 => true,
        // A CDN cannot reach its origin, and "overloaded".
        520..=524 | 529 => true,
        403 | 409 | 413 => asks_for_a_wait,
        _ => false,
    }
}

/// A wait that comes with these says nothing of the server's load.
fn is_about_one_resource(status: StatusCode) -> bool {
    matches!(status, StatusCode::CONFLICT | StatusCode::PAYLOAD_TOO_LARGE)
}
