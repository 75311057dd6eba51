//! `hedge`: the loop in which an attempt and its duplicate run side by side.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::arguments::Loan;
use super::disturb::{disturb_race, watch_race};
use super::{Printer, code};
use crate::parse::keys::Field;
use crate::syntax::tokens::mentions;

impl Printer<'_> {
    /// The body stands once, where the race asks for an attempt.
    pub(super) fn race(&self) -> TokenStream {
        let (shared, clock) = (self.shared(), self.clock());
        let (number, verdict_number) = self.attempt_numbers_in_race();
        let Loan { before, mut attempt, .. } = self.lend_to_body(number);
        let mut next = self.await_within_call(&watch_race(code!(__retry_race.as_mut().next())));
        if self.keys.dropping_limit().is_some() {
            let alarm =
                self.timeout_alarm().unwrap_or_else(|| code!(__retry::Alarm::timeout(#clock, 0)));
            attempt = code!(__retry::limited(#alarm, #attempt));
        }
        if self.keys.setting(Field::Deadline).is_some() {
            next.extend(code!(.unwrap_or_else(|__retry_limit| __retry_race.as_mut().abandon(__retry_limit))));
        }
        let verdict_number = verdict_number.map_or_else(|| code!(_), ToTokens::to_token_stream);
        let terms = self.with_shared(&code!(__retry_terms()));
        let (judge, disturb) = (self.judge(), disturb_race());
        code! {
            let mut __retry_race = __retry::pin!(__retry::Race::new(&mut __retry_engine, #shared, #clock));
            loop {
                let __retry_step = #next;
                match __retry_step {
                    __retry::Step::Start => {
                        let __retry_number = __retry_race.admit(&mut __retry_engine, #shared);
                        #disturb
                        if let __retry::Some(__retry_number) = __retry_number {
                            #before
                            __retry_race.as_mut().start(__retry_number, #attempt);
                        }
                    }
                    __retry::Step::Ended(#verdict_number, __retry_outcome) => {
                        let __retry_judged = { #judge };
                        let __retry_judged = __retry_race.as_mut().settle(&__retry_engine, &#terms, __retry_judged);
                        if let __retry::Some(__retry_judged) = __retry_judged {
                            break __retry_judged;
                        }
                    }
                }
            }
        }
    }

    /// The `attempt` variable for the body and for the predicates. One that nothing names is bound
    /// once, for its warning.
    fn attempt_numbers_in_race(&self) -> (Option<&Ident>, Option<&Ident>) {
        let number = self.keys.attempt.as_ref();
        let for_verdict = number.filter(|number| mentions(self.keys.callbacks(), number));
        let in_body = |number: &&Ident| mentions(self.plan.body.code(), number);
        (number.filter(|number| in_body(number) || for_verdict.is_none()), for_verdict)
    }
}
