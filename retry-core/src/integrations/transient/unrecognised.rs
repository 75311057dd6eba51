//! Warns of an error that one of the features would have recognised.

use core::fmt::{self, Write};
use core::sync::atomic::{AtomicBool, Ordering};

use super::chain::{Link, wrapped};

/// Without the feature its error's type cannot be named, so it is known by its `Debug` text.
struct Client {
    name: &'static str,
    debug_prefix: &'static str,
    features: &'static str,
    warned: AtomicBool,
}

static CLIENTS: [Client; 2] = [
    Client {
        name: "reqwest",
        debug_prefix: "reqwest::Error {",
        features: "`reqwest-0_12` or `reqwest-0_13`",
        warned: AtomicBool::new(false),
    },
    Client {
        name: "tonic",
        debug_prefix: "Status { code: ",
        features: "`tonic-0_13` or `tonic-0_14`",
        warned: AtomicBool::new(false),
    },
];

pub(super) fn warn_of_missing_feature(link: &Link) {
    // A wrapper may print as the error inside, which gets its own turn.
    if wrapped(link).is_some() {
        return;
    }
    for Client { name, debug_prefix, features, warned } in &CLIENTS {
        if debug_starts_with(link, debug_prefix) && !warned.swap(true, Ordering::Relaxed) {
            tracing::warn!(
                target: "retry_core",
                "`transient` cannot read an error of {name}, and may give up on failures that pass: \
                 turn on the feature {features} of retry-core to match its version, or remove the \
                 wrapper that hides its type"
            );
        }
    }
}

fn debug_starts_with(link: &Link, prefix: &str) -> bool {
    let mut expected = Expected(prefix.as_bytes());
    // The error only says that printing stopped early.
    let _ = write!(expected, "{link:?}");
    expected.0.is_empty()
}

/// What is left of a prefix. It stops the printing once the answer is known, since the rest may be
/// as costly as a backtrace.
struct Expected<'a>(&'a [u8]);

impl Write for Expected<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let (head, rest) = self.0.split_at(text.len().min(self.0.len()));
        if !text.as_bytes().starts_with(head) {
            return Err(fmt::Error);
        }
        self.0 = rest;
        if rest.is_empty() { Err(fmt::Error) } else { Ok(()) }
    }
}
