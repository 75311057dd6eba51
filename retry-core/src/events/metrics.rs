//! Events as `metrics`.

use core::time::Duration;

use crate::time::nanos::Nanos;

pub(super) fn count(function: &'static str, outcome: &'static str) {
    metrics::counter!("retry_events_total", "function" => function, "outcome" => outcome)
        .increment(1);
}

pub(super) fn retrying(function: &'static str, wait: Nanos) {
    count(function, "retried");
    metrics::histogram!("retry_wait_seconds", "function" => function)
        .record(Duration::from_nanos(wait));
}
