//! Reads the headers that describe a rate limit. Servers send them with every response, so they
//! ask for a wait only once the quota is spent.

use core::time::Duration;
use std::time::UNIX_EPOCH;

use http::{HeaderMap, StatusCode};
use sfv::{BareItem, Dictionary, Item, List, ListEntry, Parser};

use super::header::{milliseconds, number, seconds, text, time_until};

const HEADER_PAIRS: [(&str, &str); 2] =
    [("ratelimit-remaining", "ratelimit-reset"), ("x-ratelimit-remaining", "x-ratelimit-reset")];

struct Quota {
    is_spent: Option<bool>,
    reset: Option<Duration>,
}

/// The time until every spent quota is renewed: zero if the server does not say, and `None` if no
/// quota is spent.
pub(super) fn renewal(status: StatusCode, headers: &HeaderMap) -> Option<Duration> {
    let is_refusal = matches!(status.as_u16(), 403 | 429 | 503 | 529);
    let pairs = HEADER_PAIRS.into_iter().map(|(remaining, reset)| Quota {
        is_spent: text(headers, remaining).and_then(number).map(|remaining| remaining == 0.0),
        reset: text(headers, reset).and_then(number).and_then(|reset| time_left(reset, headers)),
    });
    let fields = || headers.get_all("ratelimit").into_iter().map(Parser::new);
    pairs
        .chain(fields().filter_map(|field| field.parse().ok()).flat_map(listed))
        .chain(fields().filter_map(|field| field.parse().ok()).map(keyed))
        .filter(|quota| quota.is_spent.unwrap_or(is_refusal && quota.reset.is_some()))
        .map(|quota| quota.reset.unwrap_or_default())
        .max()
}

/// Under the same name, servers send seconds to wait or a Unix time in seconds or milliseconds.
/// Only the size tells them apart.
fn time_left(reset: f64, headers: &HeaderMap) -> Option<Duration> {
    let since_epoch = match reset {
        ..1e9 => return Some(seconds(reset)),
        ..1e12 => seconds(reset),
        _ => milliseconds(reset),
    };
    UNIX_EPOCH.checked_add(since_epoch).map_or(Some(Duration::MAX), |end| time_until(end, headers))
}

/// The IETF draft's `"burst";r=0;t=7, "daily";r=90;t=5000`.
fn listed(policies: List) -> impl Iterator<Item = Quota> {
    policies.into_iter().filter_map(|policy| {
        let parameters = &item(&policy)?.params;
        Some(structured(parameters.get("r"), parameters.get("t")))
    })
}

/// Its earlier form, `limit=100, remaining=0, reset=7`.
fn keyed(members: Dictionary) -> Quota {
    let value = |key| members.get(key).and_then(item).map(|item| &item.bare_item);
    structured(value("remaining"), value("reset"))
}

fn item(entry: &ListEntry) -> Option<&Item> {
    match entry {
        ListEntry::Item(item) => Some(item),
        ListEntry::InnerList(_) => None,
    }
}

fn structured(remaining: Option<&BareItem>, reset: Option<&BareItem>) -> Quota {
    let count = |value: &BareItem| u64::try_from(value.as_integer()?).ok();
    Quota {
        is_spent: remaining.and_then(count).map(|remaining| remaining == 0),
        reset: reset.and_then(count).map(Duration::from_secs),
    }
}
