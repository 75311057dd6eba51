//! Events as `tracing` events.

use core::fmt::{self, Display, Write};
use core::time::Duration;

use tracing::field::{DebugValue, debug};

use super::{Subject, function_path};
use crate::GiveUpInfo;
use crate::time::nanos::Nanos;

const TARGET: &str = "retry_core";

#[inline(always)]
pub(super) fn retrying(subject: &Subject<'_>, attempt: u32, wait: Nanos) {
    tracing::warn!(
        target: TARGET,
        function = function_path(subject.function),
        attempt,
        wait = ?Duration::from_nanos(wait),
        error_type = subject.error_type,
        error = text(subject),
        "retrying"
    );
}

#[inline]
pub(super) fn recovered(function: &'static str, attempt: u32) {
    tracing::info!(target: TARGET, function = function_path(function), attempt, "recovered");
}

pub(super) fn gave_up(subject: &Subject<'_>, info: GiveUpInfo) {
    tracing::warn!(
        target: TARGET,
        function = function_path(subject.function),
        attempt = info.attempts,
        reason = info.reason.name(),
        error_type = subject.error_type,
        error = text(subject),
        "giving up"
    );
}

fn text<'a>(subject: &Subject<'a>) -> Option<DebugValue<Quoted<'a>>> {
    subject.text.map(|text| debug(Quoted(text)))
}

/// Text in quotes, escaped here so that no subscriber prints a line break or a terminal control.
struct Quoted<'a>(&'a dyn Display);

impl fmt::Debug for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"")?;
        // The alternate form is how anyhow and its kin add their causes.
        write!(Escaping(f), "{:#}", self.0)?;
        write!(f, "\"")
    }
}

struct Escaping<'a, 'f>(&'a mut fmt::Formatter<'f>);

impl Write for Escaping<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        write!(self.0, "{}", text.escape_debug())
    }
}
