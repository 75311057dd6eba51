//! One attempt: the body under its limits, and what its outcome means.

use proc_macro2::{Ident, TokenStream};

use super::arguments::Loan;
use super::disturb::lose_reply;
use super::{Printer, checked, code};
use crate::parse::keys::{Field, Sharer};
use crate::plan::{Body, Engine};
use crate::syntax::tokens::located_at;
use crate::syntax::types::is_result;

impl Printer<'_> {
    /// Returns a success from the call, or binds what [`Self::judged`] lists.
    pub(super) fn attempt(&self) -> TokenStream {
        let judged = self.judged(&code!(__retry_failure), false);
        let mutable =
            self.keys.on_retry.as_ref().map(|_| self.judged(&code!(mut __retry_failure), false));
        let pattern = mutable.unwrap_or(judged);
        let follow_deadline = self.keys.setting(Field::Deadline).map(|_| {
            let clock = self.clock();
            code!(__retry_deadline.as_mut().follow(&__retry_engine, &__retry_terms(), #clock);)
        });
        if self.is_hedged() {
            let race = self.repeatable(self.race());
            return code!(#follow_deadline let #pattern = { #race };);
        }
        let number = self.keys.attempt.iter();
        let Loan { before, attempt, after } = self.lend_to_body(None);
        let (pattern, outcome, judge) = match self.plan.engine {
            Engine::Plain => (code!(__retry_wait), code!(mut __retry_outcome), self.settle()),
            _ => (pattern, code!(__retry_outcome), self.judge()),
        };
        let run = self.run_watched(&attempt);
        let attempt = self.repeatable(code!(#before let #outcome = #run; #after #judge));
        code! {
            #follow_deadline
            #(let #number = __retry_engine.attempt();)*
            let #pattern = { #attempt };
        }
    }

    pub(super) fn is_hedged(&self) -> bool {
        self.keys.sharing(Sharer::Hedge).is_some()
    }

    /// The failure, its verdict and the limit that dropped it, as far as the keys can tell them.
    /// A race takes all three.
    pub(super) fn judged(&self, failure: &TokenStream, is_value: bool) -> TokenStream {
        let part = |is_known: bool, variable: TokenStream, usual: TokenStream| match is_known {
            true => Some(variable),
            false => self.is_hedged().then(|| if is_value { usual } else { code!(_) }),
        };
        let parts = [
            part(self.keys.when.is_some(), code!(__retry_verdict), code!(__retry::Verdict::Retry)),
            part(
                self.keys.dropping_limit().is_some(),
                code!(__retry_dropped),
                code!(__retry::None),
            ),
        ];
        match Vec::from_iter(parts.into_iter().flatten()) {
            parts if parts.is_empty() => failure.clone(),
            parts => code!((#failure #(, #parts)*)),
        }
    }

    /// The outcome of `attempt`; under a time limit, that or the limit.
    pub(super) fn run(&self, attempt: &TokenStream) -> TokenStream {
        if self.is_blocking {
            return self.call_sharing_tries(attempt);
        }
        let (timeout, deadline) = (self.timeout_alarm(), self.keys.setting(Field::Deadline));
        if timeout.is_none() && deadline.is_none() && self.keys.share_tries.is_none() {
            return code!(__retry::in_place!(#attempt).await);
        }
        let mut future = code!(__retry_attempt);
        if timeout.is_some() {
            future = code!(__retry::limited(__retry_alarm, #future));
        }
        let flatten =
            (timeout.is_some() && deadline.is_some()).then(|| code!(.and_then(__retry::identity)));
        let (timeout, outcome) = (timeout.into_iter(), self.await_within_call(&future));
        code!({
            #(let __retry_alarm = #timeout;)*
            let __retry_attempt = __retry::in_place!(#attempt);
            #outcome #flatten
        })
    }

    pub(super) fn timeout_alarm(&self) -> Option<TokenStream> {
        let (timeout, clock) = (self.limit(Field::Timeout)?, self.clock());
        Some(code!(__retry::Alarm::timeout(#clock, #timeout)))
    }

    /// Awaits `future` under `share_tries` and the deadline, which makes a `Result` of its output.
    pub(super) fn await_within_call(&self, future: &TokenStream) -> TokenStream {
        let mut future = future.clone();
        if self.keys.share_tries.is_some() {
            future = code!(__retry::sharing(__retry_tries, #future));
        }
        if self.keys.setting(Field::Deadline).is_some() {
            future = code!(__retry::limited(__retry_deadline.as_mut(), #future));
        }
        match self.keys.share_tries {
            Some(_) => code!(({
                let __retry_tries = __retry_engine.share_tries(&__retry_terms());
                #future.await
            })),
            None => code!(#future.await),
        }
    }

    pub(super) fn call_sharing_tries(&self, call: &TokenStream) -> TokenStream {
        match self.keys.share_tries {
            Some(_) => code!(__retry_engine.share_tries(&__retry_terms()).call(|| #call)),
            None => call.clone(),
        }
    }

    /// Turns `__retry_outcome` into what [`Self::judged`] lists, unless it returns it as a success.
    pub(super) fn judge(&self) -> TokenStream {
        let (outcome, succeed) = (self.outcome_of_run(), self.succeed());
        let when = self.keys.when.as_ref().map(|when| &when.value);
        let view = self.outcome(&code!(view), &code!(&__retry_outcome));
        let Some(when_ok) = &self.keys.when_ok else {
            let error = self.outcome(&code!(error), &code!(__retry_outcome));
            let verdict = when.map(|when| self.verdict(when, &code!(&__retry_error))).into_iter();
            let judged = self.judged(&code!(__retry_error), true);
            return code! {
                #outcome
                if #view.is_ok() { #succeed }
                let __retry_error = #error;
                #(let __retry_verdict = #verdict;)*
                #judged
            };
        };
        let when_ok = self.verdict(&when_ok.value, &code!(__retry_value));
        let when = when.map(|when| self.verdict(when, &code!(__retry_error)));
        let judged = self.judged(&code!(__retry_outcome), true);
        code! {
            #outcome
            let __retry_verdict = match #view {
                __retry::Ok(__retry_value) => match #when_ok {
                    __retry::Verdict::Stop => { #succeed }
                    __retry_verdict => __retry_verdict,
                },
                __retry::Err(__retry_error) => #when,
            };
            #judged
        }
    }

    /// Makes `TimedOut` the outcome of a dropped attempt.
    pub(super) fn outcome_of_run(&self) -> TokenStream {
        let is_known_result =
            matches!(&self.plan.body, Body::Function { output, .. } if is_result(output));
        let no_inner_result = (!is_known_result && self.keys.when_ok.is_none()).then(|| {
            let check = code!(__retry::transpose_it_or_add_when_ok(&__retry_outcome););
            located_at(&check, self.output_span())
        });
        let Some(limit) = self.keys.dropping_limit() else {
            return code!(#no_inner_result);
        };
        let (on_timeout, timed_out) = (self.on_timeout(), timed_out(limit));
        let timed_out = self.outcome(&code!(fail), &timed_out);
        code! {
            let (__retry_outcome, __retry_dropped) = match __retry_outcome {
                __retry::Ok(__retry_outcome) => (__retry_outcome, __retry::None),
                __retry::Err(__retry_limit) => { #on_timeout (#timed_out, __retry::Some(__retry_limit)) }
            };
            #no_inner_result
        }
    }

    fn succeed(&self) -> TokenStream {
        let (shared, terms) = (self.shared().into_iter(), self.named_terms());
        let lose_reply = lose_reply();
        code! {
            #lose_reply
            #(__retry_engine.succeeded(#shared);)*
            if __retry_engine.has_failed() {
                __retry_engine.recovered(&#terms);
            }
            return __retry_outcome;
        }
    }
}

/// The call's error for a dropped attempt. If there is none, the message points at the key.
pub(super) fn timed_out(limit: &Ident) -> TokenStream {
    checked(&code!(FromTimedOut::timed_out), &code!(), limit)
}
