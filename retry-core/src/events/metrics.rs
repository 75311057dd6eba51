//! Events as `metrics`.

use core::time::Duration;
use std::string::String;

use crate::time::nanos::Nanos;

pub(super) fn count(function: &str, outcome: &'static str) {
    metrics::counter!("retry_events_total", "function" => String::from(function), "outcome" => outcome)
        .increment(1);
}

pub(super) fn retrying(function: &str, wait: Nanos) {
    count(function, "retried");
    metrics::histogram!("retry_wait_seconds", "function" => String::from(function))
        .record(Duration::from_nanos(wait));
}
