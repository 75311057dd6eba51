//! What `testing::assert_repeatable` needs around an attempt. Without the feature `test-util`, each
//! function here adds nothing.
//!
//! ```text
//! 'again: loop {
//!     let probe = Probe::begin(name);
//!     let ran = probe.watch(attempt).await or { on_timeout; continue 'again };
//!     a success: if probe.loses_reply() { continue 'again }
//!     …
//! }
//! ```
//!
//! The engine never hears of a disturbance, so it uses no try and no wait.

use proc_macro2::TokenStream;

use super::{Printer, borrow, checked, code};

const IS_ON: bool = cfg!(feature = "test-util");

impl Printer<'_> {
    /// Runs the statements of an attempt or a race again if they were disturbed.
    pub(super) fn repeatable(&self, attempt: TokenStream) -> TokenStream {
        if !IS_ON {
            return attempt;
        }
        let name = match &self.keys.name {
            Some(name) => checked(&code!(name), &borrow(name), name),
            None => code!(__retry::type_name_of_val(&|| ())),
        };
        let probe = code! {
            let __retry_probe = if __retry::Probe::is_wanted() {
                __retry::Probe::begin(#name)
            } else {
                __retry::Probe::OUTSIDE
            };
        };
        if self.is_blocking {
            return code!(#probe #attempt);
        }
        let on_timeout = self.on_timeout();
        code! {
            #probe
            '__retry_ended: {
                '__retry_dropped: { break '__retry_ended ({ #attempt }); }
                #on_timeout
                continue '__retry_again;
            }
        }
    }

    /// [`Self::run`], with a chance to drop `attempt` wherever it suspends.
    pub(super) fn run_watched(&self, attempt: &TokenStream) -> TokenStream {
        if !IS_ON || self.is_blocking {
            return self.run(attempt);
        }
        let transpose = self.keys.dropping_limit().map(|_| code!(.transpose()));
        let run = self.run(&code!(__retry_probe.watch(#attempt)));
        code! {
            match #run #transpose {
                __retry::Some(__retry_ran) => __retry_ran,
                __retry::None => break '__retry_dropped,
            }
        }
    }
}

/// For the call's own loop. A second loop would change the compiler's messages about moves.
pub(super) fn label() -> Option<TokenStream> {
    IS_ON.then(|| code!('__retry_again:))
}

/// Stands before a success is returned.
pub(super) fn lose_reply() -> Option<TokenStream> {
    IS_ON.then(|| {
        code!(if __retry_probe.loses_reply() {
            continue '__retry_again;
        })
    })
}

/// `next`, the future of a race's next step, which a disturbance ends with `Step::Start`.
pub(super) fn watch_race(next: TokenStream) -> TokenStream {
    if IS_ON { code!(__retry_probe.watch_race(#next, || __retry::Step::Start)) } else { next }
}

/// Stands where a race has asked whether an attempt may start.
pub(super) fn disturb_race() -> Option<TokenStream> {
    IS_ON.then(|| {
        code! {
            if __retry_probe.was_dropped() {
                break '__retry_dropped;
            }
            let __retry_number = __retry_number.or(__retry_probe.duplicate(__retry_engine.attempt()));
        }
    })
}
