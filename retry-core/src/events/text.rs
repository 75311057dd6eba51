//! Users' text in a log. It is escaped here, so that no subscriber prints a line break or a
//! terminal control.

// `tracing` needs it too.
extern crate alloc;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::ToString;
use core::fmt::{self, Write};
use core::iter::successors;

use tracing::field::{DebugValue, debug};

use super::Text;

/// Ends a chain of causes that leads back to itself.
const MOST_CAUSES: usize = 32;

pub(super) fn name_text(name: &str) -> Cow<'_, str> {
    // Subscribers that put a field in quotes escape these.
    let is_plain = |c: char| matches!(c, '"' | '\'' | '\\') || c.escape_debug().len() == 1;
    if name.chars().all(is_plain) { name.into() } else { name.escape_debug().to_string().into() }
}

pub(super) fn error_text(text: Text<'_>) -> DebugValue<impl fmt::Debug> {
    debug(Quoted(text))
}

struct Quoted<'a>(Text<'a>);

impl fmt::Debug for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Text { message, cause } = self.0;
        // With no chain to follow, the alternate form is how a report type adds its causes.
        let mut line = if cause.is_some() { message.to_string() } else { format!("{message:#}") };
        for cause in successors(cause, |&cause| cause.source()).take(MOST_CAUSES) {
            // Many errors print their cause as well as return it.
            let cause = cause.to_string();
            if !line.contains(&cause) {
                write!(line, ": {cause}")?;
            }
        }
        write!(f, "\"{}\"", line.escape_debug())
    }
}
