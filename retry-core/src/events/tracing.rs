//! Events as `tracing` events.

use core::time::Duration;

use super::text::{error_text, name_text};
use super::{Caller, Level, Subject};
use crate::info::GiveUpInfo;
use crate::time::nanos::Nanos;

/// An event at its usual level, or at the caller's if that is lower. `tracing` needs a constant.
macro_rules! event {
    ($usual:ident, $caller:ident, $($fields:tt)*) => {
        match Level::$usual.min($caller.loudest) {
            Level::Off => {}
            Level::Debug => event!(@at debug, $caller, $($fields)*),
            Level::Info => event!(@at info, $caller, $($fields)*),
            Level::Warn => event!(@at warn, $caller, $($fields)*),
        }
    };
    (@at $level:ident, $caller:ident, $($fields:tt)*) => {
        tracing::$level!(target: "retry_core", function = &*name_text($caller.function()), $($fields)*)
    };
}

pub(super) fn retrying(caller: &Caller<'_>, subject: &Subject<'_>, attempt: u32, wait: Nanos) {
    event!(
        Warn,
        caller,
        attempt,
        wait = ?Duration::from_nanos(wait),
        error_type = subject.error_type,
        error = subject.text.map(error_text),
        "retrying"
    );
}

pub(super) fn recovered(caller: &Caller<'_>, attempt: u32) {
    event!(Info, caller, attempt, "recovered");
}

pub(super) fn gave_up(caller: &Caller<'_>, subject: &Subject<'_>, info: GiveUpInfo) {
    event!(
        Warn,
        caller,
        attempt = info.attempts,
        reason = info.reason.name(),
        error_type = subject.error_type,
        error = subject.text.map(error_text),
        "giving up"
    );
}
