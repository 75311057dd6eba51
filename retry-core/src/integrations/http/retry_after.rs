//! Reads the wait that a response asks for.

use core::time::Duration;
use std::time::SystemTime;

use http::HeaderMap;
use http::header::{AsHeaderName, DATE, RETRY_AFTER};
use httpdate::parse_http_date;

use crate::integrations::digits::saturating_number;

/// `None` for a bad value or a date that has passed.
pub(super) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    text(headers, "retry-after-ms").and_then(milliseconds).or_else(|| {
        let value = text(headers, RETRY_AFTER)?;
        saturating_number(value).map(Duration::from_secs).or_else(|| time_until(value, headers))
    })
}

fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

/// No standard covers this header, so a fraction is allowed, and rounded up.
fn milliseconds(value: &str) -> Option<Duration> {
    let (whole, fraction) = value.split_once('.').unwrap_or((value, "0"));
    let round_up = u64::from(saturating_number(fraction)? > 0);
    Some(Duration::from_millis(saturating_number(whole)?.saturating_add(round_up)))
}

/// Counts from the server's own `Date` if there is one, because the two clocks may disagree.
fn time_until(date: &str, headers: &HeaderMap) -> Option<Duration> {
    let until = parse_http_date(date).ok()?;
    let sent = text(headers, DATE).and_then(|date| parse_http_date(date).ok());
    until.duration_since(sent.or_else(local_time)?).ok()
}

fn local_time() -> Option<SystemTime> {
    // `SystemTime::now` panics in a browser.
    cfg!(not(all(target_family = "wasm", target_os = "unknown"))).then(SystemTime::now)
}
