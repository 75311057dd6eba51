//! The commonest call: a schedule, and perhaps `when`. Nothing happens between its steps, so the
//! engine takes them all at once, and the function has less code to compile and to run past.
//!
//! ```text
//! loop {
//!     let wait = 'failed: {
//!         let mut outcome = attempt;
//!         if it failed: outcome = outcome.settle(verdict, ..), or break with the wait;
//!         else if an earlier one did: outcome = engine.recovered_with(outcome, ..);
//!         return outcome;
//!     };
//!     sleep;
//! }
//! ```
//!
//! It returns from one variable in one place, which spares a large success a copy.

use proc_macro2::TokenStream;

use super::disturb::lose_reply;
use super::{Printer, code};
use crate::syntax::tokens::located_at;

impl Printer<'_> {
    /// Turns `__retry_outcome` into a wait, or returns it.
    pub(super) fn settle(&self) -> TokenStream {
        let (outcome, clock) = (self.outcome_of_run(), self.clock());
        let view = self.outcome(&code!(view), &code!(&__retry_outcome));
        let (error, verdict) = match &self.keys.when {
            Some(when) => (code!(__retry_error), self.verdict(&when.value, &code!(__retry_error))),
            None => (code!(_), code!(__retry::Verdict::Retry)),
        };
        let (settle, lose_reply) = (self.outcome_function(&code!(settle)), lose_reply());
        let settled = located_at(&code!(__retry_outcome), self.output_span());
        code! {
            #outcome
            '__retry_failed: {
                if let __retry::Err(#error) = #view {
                    let __retry_verdict = #verdict;
                    match #settle(#settled, __retry_verdict, &mut __retry_engine, &__retry_terms(), #clock) {
                        __retry::Ok(__retry_wait) => break '__retry_failed __retry_wait,
                        __retry::Err(__retry_last) => __retry_outcome = __retry_last,
                    }
                } else {
                    #lose_reply
                    if __retry_engine.has_failed() {
                        __retry_outcome = __retry_engine.recovered_with(__retry_outcome, &__retry_terms());
                    }
                }
                return __retry_outcome;
            }
        }
    }
}
