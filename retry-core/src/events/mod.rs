//! Tells the outside world of retries, recoveries and giving up.

// A build with no sink has nothing that reads the events.
#![cfg_attr(not(feature = "tracing"), allow(dead_code, unused_variables))]

use core::error::Error;
use core::fmt::Display;

use crate::info::GiveUpInfo;
use crate::time::nanos::Nanos;

#[cfg(any(feature = "metrics", feature = "metrics-0_24"))]
mod metrics;
#[cfg(feature = "tracing")]
mod text;
#[cfg(feature = "tracing")]
mod tracing;

/// The `log` key: no event of a call is above its level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]
pub enum Level {
    Off,
    Debug,
    Info,
    Warn,
}

/// The call that an event comes from.
#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    /// The `name` key, or the type name of a closure in the function.
    pub(crate) name: &'a str,
    pub(crate) loudest: Level,
}

impl<'a> Caller<'a> {
    pub(crate) fn function(self) -> &'a str {
        self.name.trim_end_matches("::{{closure}}")
    }
}

/// The failure that an event is about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) error_type: &'static str,
    /// Only with `log_error`.
    pub(crate) text: Option<Text<'a>>,
}

/// An error's own words, and the first of its causes.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "public for expansions only")]
pub struct Text<'a> {
    pub(crate) message: &'a dyn Display,
    pub(crate) cause: Option<&'a (dyn Error + 'static)>,
}

#[inline]
pub(crate) fn retrying(caller: &Caller<'_>, subject: &Subject<'_>, attempt: u32, wait: Nanos) {
    #[cfg(feature = "tracing")]
    tracing::retrying(caller, subject, attempt, wait);
    #[cfg(any(feature = "metrics", feature = "metrics-0_24"))]
    metrics::retrying(caller.function(), wait);
}

#[inline]
pub(crate) fn recovered(caller: &Caller<'_>, attempt: u32) {
    #[cfg(feature = "tracing")]
    tracing::recovered(caller, attempt);
    #[cfg(any(feature = "metrics", feature = "metrics-0_24"))]
    metrics::count(caller.function(), "recovered");
}

pub(crate) fn gave_up(caller: &Caller<'_>, subject: &Subject<'_>, info: GiveUpInfo) {
    #[cfg(feature = "tracing")]
    tracing::gave_up(caller, subject, info);
    #[cfg(any(feature = "metrics", feature = "metrics-0_24"))]
    metrics::count(caller.function(), info.reason.name());
}
