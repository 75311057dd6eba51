//! From a failure to the next attempt: the decision, the wait and the admission.

use proc_macro2::TokenStream;

use super::{Printer, checked, code};
use crate::parse::keys::Field;
use crate::plan::Engine;
use crate::syntax::tokens::located_at;

impl Printer<'_> {
    /// Binds `__retry_wait`, or leaves the loop.
    pub(super) fn decide(&self) -> TokenStream {
        let (terms, clock) = (self.with_shared(&self.named_terms()), self.clock());
        let (mut facts, mut failure) = (TokenStream::new(), self.failure());
        if self.keys.when.is_some() {
            failure.extend(code!(.verdict(__retry_verdict)));
        }
        if self.keys.dropping_limit().is_some() {
            failure.extend(code!(.dropped_by(__retry_dropped)));
        }
        if self.keys.cancel.is_some() {
            facts.extend(code!(let __retry_cancelled = __retry_cancel.as_mut().check().await;));
            failure.extend(code!(.cancelled(__retry_cancelled)));
        }
        if let Some(progress) = &self.keys.progress {
            let value = &progress.value;
            let arguments = code!(&mut __retry_progress, #value);
            let advanced = checked(&code!(Progress::advanced_to), &arguments, value);
            facts.extend(code!(let __retry_progressed = #advanced;));
            failure.extend(code!(.progressed(__retry_progressed)));
        }
        code! {
            #facts
            let __retry_next = __retry_engine.failed(&#terms, #clock, &#failure);
            let __retry_wait = match __retry_next {
                __retry::Ok(__retry_wait) => __retry_wait,
                __retry::Err(__retry_stop) => break '__retry_call (__retry_failure, __retry_stop),
            };
        }
    }

    /// Describes `__retry_failure` for the events.
    pub(super) fn failure(&self) -> TokenStream {
        let text = |error| {
            let log_error = self.keys.log_error.as_ref()?;
            Some(located_at(&code!(__retry::describe(#error).text()), log_error.span()))
        };
        if self.keys.when_ok.is_none() {
            let text = text(code!(&__retry_failure)).into_iter();
            return code!(__retry::Failure::of(&__retry_failure) #(.text(__retry::Some(#text)))*);
        }
        let view = self.outcome(&code!(view), &code!(&__retry_failure));
        let text = text(code!(__retry_error))
            .map(|text| code!(.text(#view.err().map(|__retry_error| #text))));
        code!(__retry::failure_of_outcome(&__retry_failure) #text)
    }

    pub(super) fn listen_for_cancel(&self) -> Option<TokenStream> {
        let signal = self.lend_to_cancel(&self.keys.cancel.as_ref()?.value);
        // Polled at once, or a signal that is lazy would miss what comes during the first attempt.
        Some(code! {
            #signal
            let mut __retry_cancel = __retry::pin!(__retry_cancel);
            __retry_cancel.as_mut().check().await;
        })
    }

    /// `failing`, which binds `__retry_wait`, then that wait and the next admission.
    pub(super) fn wait_after(&self, failing: &TokenStream) -> TokenStream {
        let (sleep, clock) = (self.sleep(), self.clock());
        let turn = self.turn(&code!(__retry::Some(__retry_wait)), &code!(__retry_failure));
        let may_reset = [Field::Policy, Field::ResetAfter].map(|field| self.keys.setting(field));
        let admit = may_reset
            .iter()
            .any(Option::is_some)
            .then(|| code!(__retry_engine.admit(&__retry_terms(), #clock);));
        if self.keys.cancel.is_some() || turn.is_some() || self.plan.engine == Engine::Plain {
            return code!(#failing #sleep #turn #admit);
        }
        // Nothing can return the failure any more. It is gone before the wait, and need not be `Send`.
        code!(let __retry_wait = { #failing __retry_wait }; #sleep #admit)
    }

    fn sleep(&self) -> TokenStream {
        let clock = self.clock();
        let length = if self.plan.engine == Engine::Plain {
            code!(__retry_wait)
        } else {
            code!(__retry_wait.to_sleep)
        };
        if self.is_blocking {
            return code!(__retry::BlockingClock::sleep(#clock, #length););
        }
        let (mut set, mut sleep) = (code!(), code!(__retry::AsyncClock::sleep(#clock, #length)));
        if self.keys.timer.is_some() {
            // Apart from the await, so that no temporary of `timer = …` lives through it.
            (set, sleep) = (code!(let __retry_sleep = #sleep;), code!(__retry_sleep));
        }
        if self.keys.cancel.is_none() {
            return code!(#set #sleep.await;);
        }
        let during = code!(__retry_cancel.as_mut().during(__retry_wait, #sleep).await);
        let sleep = or_stop(&during, &code!(__retry_failure));
        code!(#set #sleep)
    }

    pub(super) fn admit_first(&self) -> Option<TokenStream> {
        let rejected = checked(&code!(FromRejected::rejected), &code!(), self.keys.gate()?);
        let (turn, clock) =
            (self.turn(&code!(__retry::None), &self.as_failure(&rejected)), self.clock());
        Some(code!(#turn __retry_engine.admit(&__retry_terms(), #clock);))
    }

    /// Passes the throttle and the breaker, or leaves the loop with `failure`.
    fn turn(&self, wait: &TokenStream, failure: &TokenStream) -> Option<TokenStream> {
        self.keys.gate()?;
        let (shared, terms) = (self.shared(), self.with_shared(&code!(__retry_terms())));
        let clock = self.clock_through(&code!(lasting_timer));
        let cancel =
            self.keys.cancel.as_ref().map_or(code!(()), |_| code!(__retry_cancel.as_mut()));
        let in_turn = if self.is_blocking {
            code!(__retry::block_until_turn(&mut __retry_engine, &#terms, #clock, #wait))
        } else {
            code!(__retry::wait_for_turn(&mut __retry_engine, &__retry_terms, #shared, #clock, #wait, #cancel).await)
        };
        let in_turn = or_stop(&in_turn, failure);
        Some(code!(if !__retry_engine.admit_at_once(#shared) { #in_turn }))
    }
}

/// Leaves the loop with `failure` if `step` gives a stop.
pub(super) fn or_stop(step: &TokenStream, failure: &TokenStream) -> TokenStream {
    code! {
        if let __retry::Err(__retry_stop) = #step {
            break '__retry_call (#failure, __retry_stop);
        }
    }
}
