//! Tells the outside world of retries, recoveries and giving up.

// A build with no sink has nothing that reads the events.
#![cfg_attr(not(feature = "tracing"), allow(dead_code, unused_variables))]

use core::fmt::Display;

use crate::GiveUpInfo;
use crate::nanos::Nanos;

#[cfg(any(feature = "metrics", feature = "metrics-0_24"))]
mod metrics;
#[cfg(feature = "tracing")]
mod tracing;

/// The failure that an event is about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    /// The type name of a closure in the function.
    pub(crate) function: &'static str,
    pub(crate) error_type: &'static str,
    /// Only with `log_error`.
    pub(crate) text: Option<&'a dyn Display>,
}

/// The type name of a closure, cut down to the function around it.
pub(crate) fn function_path(closure: &'static str) -> &'static str {
    closure.trim_end_matches("::{{closure}}")
}

#[inline(always)]
pub(crate) fn retrying(subject: &Subject<'_>, attempt: u32, wait: Nanos) {
    #[cfg(feature = "tracing")]
    tracing::retrying(subject, attempt, wait);
    #[cfg(any(feature = "metrics", feature = "metrics-0_24"))]
    metrics::retrying(function_path(subject.function), wait);
}

#[inline]
pub(crate) fn recovered(function: &'static str, attempt: u32) {
    #[cfg(feature = "tracing")]
    tracing::recovered(function, attempt);
    #[cfg(any(feature = "metrics", feature = "metrics-0_24"))]
    metrics::count(function_path(function), "recovered");
}

#[cold]
pub(crate) fn gave_up(subject: &Subject<'_>, info: GiveUpInfo) {
    #[cfg(feature = "tracing")]
    tracing::gave_up(subject, info);
    #[cfg(any(feature = "metrics", feature = "metrics-0_24"))]
    metrics::count(function_path(subject.function), info.reason.name());
}
