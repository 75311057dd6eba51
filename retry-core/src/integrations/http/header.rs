//! Reads waits and points in time from headers. A bad value counts as none.

use core::time::Duration;
use std::time::SystemTime;

use http::HeaderMap;
use httpdate::parse_http_date;

/// The wait that the response asks for in so many words.
pub(super) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let millis = |name| text(headers, name).and_then(number).map(milliseconds);
    millis("retry-after-ms").or_else(|| millis("x-ms-retry-after-ms")).or_else(|| {
        let value = text(headers, "retry-after")?;
        number(value).map(seconds).or_else(|| time_until(parse_http_date(value).ok()?, headers))
    })
}

pub(super) fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

/// A plain decimal: no sign, exponent or "NaN".
pub(super) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

/// Too many digits still ask for a very long wait.
pub(super) fn seconds(number: f64) -> Duration {
    Duration::try_from_secs_f64(number).unwrap_or(Duration::MAX)
}

pub(super) fn milliseconds(number: f64) -> Duration {
    Duration::from_millis(number.ceil() as u64)
}

/// Counts from the server's own `Date` if there is one, because the two clocks may disagree.
/// `None` for a time that has passed.
pub(super) fn time_until(time: SystemTime, headers: &HeaderMap) -> Option<Duration> {
    let sent = text(headers, "date").and_then(|date| parse_http_date(date).ok());
    time.duration_since(sent.or_else(local_time)?).ok()
}

fn local_time() -> Option<SystemTime> {
    // `SystemTime::now` panics in a browser.
    cfg!(not(all(target_family = "wasm", target_os = "unknown"))).then(SystemTime::now)
}
