//! Events as `metrics`.

use core::time::Duration;
use std::string::String;

use crate::time::nanos::Nanos;

/// Each version of the crate has a recorder of its own.
macro_rules! in_each_version {
    ($($call:tt)*) => {
        #[cfg(feature = "metrics")]
        metrics::$($call)*;
        #[cfg(feature = "metrics-0_24")]
        metrics_0_24::$($call)*;
    };
}

pub(super) fn count(function: &str, outcome: &'static str) {
    in_each_version! {
        counter!("retry_events_total", "function" => String::from(function), "outcome" => outcome).increment(1)
    }
}

pub(super) fn retrying(function: &str, wait: Nanos) {
    count(function, "retried");
    in_each_version! {
        histogram!("retry_wait_seconds", "function" => String::from(function)).record(Duration::from_nanos(wait))
    }
}
