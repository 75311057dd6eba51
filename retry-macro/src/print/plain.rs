//! The commonest call: a schedule, and perhaps `when`. Nothing happens between its steps, so the
//! engine takes them all at once, and the function has less code to compile and to run past.
//!
//! ```text
//! loop {
//!     let wait = attempt.settle(verdict, engine, ..) or return the outcome;
//!     sleep;
//! }
//! ```

use proc_macro2::TokenStream;

use super::disturb::lose_reply;
use super::{Printer, code};
use crate::plan::Body;
use crate::syntax::tokens::located_at;

impl Printer<'_> {
    /// Turns `__retry_outcome` into a wait, or returns it.
    pub(super) fn settle(&self) -> TokenStream {
        match self.plan.body {
            Body::Function { .. } => self.settle_in_one_call(),
            Body::Inline(_) => self.settle_in_place(),
        }
    }

    /// `retrying!` has a future more to get through, so it spends build time to save instructions.
    fn settle_in_place(&self) -> TokenStream {
        let (judged, judge) = (self.judged(&code!(__retry_failure), false), self.judge());
        let verdict = self.keys.when.as_ref().map(|_| code!(.verdict(__retry_verdict)));
        let (outcome, clock) = (self.outcome(&code!(fail), &code!(__retry_failure)), self.clock());
        code! {
            let #judged = { #judge };
            let __retry_facts = __retry::Failure::of(&__retry_failure) #verdict;
            let __retry_next =
                __retry_engine.retry_or_return(&__retry_terms(), __retry_failure, #clock, &__retry_facts);
            match __retry_next {
                __retry::Ok(__retry_wait) => __retry_wait,
                __retry::Err(__retry_failure) => break '__retry_call #outcome,
            }
        }
    }

    fn settle_in_one_call(&self) -> TokenStream {
        let (outcome, clock) = (self.outcome_of_run(), self.clock());
        let view = self.outcome(&code!(view), &code!(&__retry_outcome));
        let lose_reply = lose_reply().map(|lose| code!(if #view.is_ok() { #lose }));
        let (judge, verdict) = match &self.keys.when {
            None => (code!(), code!(__retry::Verdict::Retry)),
            Some(when) => {
                let when = self.verdict(&when.value, &code!(__retry_error));
                let judge = code! {
                    let __retry_verdict = match #view {
                        __retry::Ok(_) => __retry::Verdict::Stop,
                        __retry::Err(__retry_error) => #when,
                    };
                };
                (judge, code!(__retry_verdict))
            }
        };
        let settle = self.outcome_function(&code!(settle));
        let settled = located_at(&code!(__retry_outcome), self.output_span());
        code! {
            #outcome
            #lose_reply
            #judge
            match #settle(#settled, #verdict, &mut __retry_engine, &__retry_terms, #clock) {
                __retry::Ok(__retry_wait) => __retry_wait,
                __retry::Err(__retry_outcome) => return __retry_outcome,
            }
        }
    }
}
