//! One attempt: the body under its limits, and what its outcome means.

use proc_macro2::{Group, TokenStream};
use quote::quote_spanned;
use syn::Type;
use syn::spanned::Spanned;

use super::{Template, code};
use crate::keys::Key;
use crate::tokens::{braces, generated_at, located_at};

impl Template<'_> {
    /// Returns a success from the function, or binds `__retry_failure` and its verdict.
    pub(super) fn attempt(&self) -> TokenStream {
        let number = self.options.names(Key::Attempt).iter();
        let expired = self.options.has(Key::Deadline).then(|| code!(let __retry_expired;));
        let verdict = self.options.has(Key::When).then(|| code!(let __retry_verdict;));
        let mutable = self.options.has(Key::OnRetry).then(|| code!(mut));
        let run = self.run_body();
        let classify = if self.options.has(Key::WhenOk) {
            self.classify_outcome()
        } else {
            self.classify_error()
        };
        code! {
            #(let #number = __retry_call.attempt();)*
            #expired
            #verdict
            let #mutable __retry_failure = {
                #run
                #classify
            };
        }
    }

    /// Binds `__retry_outcome`.
    fn run_body(&self) -> TokenStream {
        let core = &self.core;
        let loan = self.lend_to_body();
        let (before, inside, after) = (loan.before, loan.inside, loan.after);
        let typed = self.typed(&self.output, &loan.body);
        // The user's braces keep the body visible to coverage tools and to `dead_code`.
        let block = braces(self.body.span(), code!(#inside #typed));
        let at_body = generated_at(self.body.span());
        let outcome = if self.blocking {
            self.enclosed_call(&quote_spanned!(at_body=> || #block))
        } else if self.options.has(Key::ClosureForm) {
            // A closure form's body is one await, with no way out to catch.
            code!(#block)
        } else {
            let expired = self.options.has(Key::Deadline);
            let finished = expired.then(|| code!(__retry_expired = false;));
            let rang =
                expired.then(|| code!(__retry_expired = __retry_rang == #core::Rang::Deadline;));
            let timed_out = self.fail(&self.timed_out());
            self.limited(
                &quote_spanned!(at_body=> async #block),
                self.limit(Key::Timeout),
                &code!(#finished),
                &code!(#rang #timed_out),
            )
        };
        code! {
            #before
            let __retry_outcome = #outcome;
            #after
        }
    }

    /// `body` as statements of type `ty`. The `return` that never runs lets `?` and `return` in the
    /// body convert as they would in the function, and the `let` makes its tail coerce.
    pub(super) fn typed(&self, ty: &Type, body: &Group) -> TokenStream {
        let core = &self.core;
        code! {
            if false {
                return #core::hint::<#ty>();
            }
            let __retry_typed: #ty = if false { #core::hint() } else #body;
            __retry_typed
        }
    }

    /// Awaits `future` under `share_tries`, the deadline and `timeout`. If a limit drops it, the
    /// result is that of `on_limit`, which sees `__retry_rang`.
    pub(super) fn limited(
        &self,
        future: &TokenStream,
        timeout: Option<TokenStream>,
        on_finish: &TokenStream,
        on_limit: &TokenStream,
    ) -> TokenStream {
        let (core, clock) = (&self.core, self.clock());
        let alarm = match (self.limit(Key::Deadline), timeout) {
            (Some(deadline), timeout) => {
                let timeout = timeout.unwrap_or_else(|| code!(#core::None));
                Some(code!(__retry_call.alarm(#clock, #deadline, #timeout)))
            }
            (None, timeout) => {
                timeout.map(|timeout| code!(#core::Alarm::timeout(#clock, #timeout)))
            }
        };
        let (enclose, future) = match self.enclosure() {
            Some(enclosure) => (
                code!(let __retry_enclosure = #enclosure;),
                code!(__retry_enclosure.around(#future)),
            ),
            None => (code!(), future.clone()),
        };
        match alarm {
            None => code!({ #enclose #future.await }),
            Some(alarm) => code!({
                let __retry_alarm = #alarm;
                #enclose
                match __retry_alarm.limit(#future).await {
                    #core::Ok(__retry_finished) => { #on_finish __retry_finished }
                    #core::Err(__retry_rang) => { #on_limit }
                }
            }),
        }
    }

    /// Calls `closure` under `share_tries` and the deadline.
    pub(super) fn enclosed_call(&self, closure: &TokenStream) -> TokenStream {
        let core = &self.core;
        match self.enclosure() {
            Some(enclosure) => {
                code!({ let mut __retry_enclosure = #enclosure; __retry_enclosure.call(#closure) })
            }
            None => code!(#core::call0(#closure)),
        }
    }

    fn enclosure(&self) -> Option<TokenStream> {
        let (shares, deadline) = (self.options.has(Key::ShareTries), self.limit(Key::Deadline));
        if !shares && deadline.is_none() {
            return None;
        }
        let (core, policy, clock) = (&self.core, self.policy(), self.clock());
        let deadline = match deadline {
            Some(deadline) => code!(__retry_call.host_deadline(#clock, #deadline)),
            None => code!(#core::None),
        };
        Some(code!(__retry_call.enclose(#policy, #shares, #deadline)))
    }

    /// The function's error for a dropped attempt. If there is none, the message points at the key.
    pub(super) fn timed_out(&self) -> TokenStream {
        let key = self.options.get(Key::Timeout).or(self.options.get(Key::Deadline));
        let span = generated_at(key.map_or_else(|| self.body.span(), |key| key.name.span()));
        let core = located_at(&self.core, span);
        quote_spanned!(span=> #core::FromTimedOut::timed_out())
    }

    /// The function's outcome for `error`.
    pub(super) fn fail(&self, error: &TokenStream) -> TokenStream {
        let fail = self.outcome(&code!(fail));
        quote_spanned!(generated_at(self.output.span())=> #fail(#error))
    }

    /// A use of `Outcome`. All are located at the return type, so that a wrong one is one error.
    fn outcome(&self, call: &TokenStream) -> TokenStream {
        let core = &self.core;
        located_at(&code!(#core::Outcome::#call), self.output.span())
    }

    /// The failure is the error.
    fn classify_error(&self) -> TokenStream {
        let (core, succeed) = (&self.core, self.succeed());
        let split = self.outcome(&code!(split(__retry_outcome)));
        let judge = self
            .judge(Key::When, &code!(&__retry_error))
            .map(|verdict| code!(__retry_verdict = #verdict;));
        code! {
            match #split {
                #core::Ok(__retry_outcome) => { #succeed }
                #core::Err(__retry_error) => { #judge __retry_error }
            }
        }
    }

    /// With `when_ok`, the failure is the whole outcome.
    fn classify_outcome(&self) -> TokenStream {
        let (core, succeed) = (&self.core, self.succeed());
        let view = self.outcome(&code!(view(&__retry_outcome)));
        let when_ok = self.judge(Key::WhenOk, &code!(__retry_value));
        let when = self.judge(Key::When, &code!(__retry_error));
        code! {
            __retry_verdict = match #view {
                #core::Ok(__retry_value) => match #when_ok {
                    #core::Verdict::Stop => { #succeed }
                    __retry_verdict => __retry_verdict,
                },
                #core::Err(__retry_error) => #when,
            };
            __retry_outcome
        }
    }

    fn succeed(&self) -> TokenStream {
        let (core, name) = (&self.core, self.function_name());
        let budget = self.budget().into_iter();
        code! {
            #(#core::earn(#budget);)*
            __retry_call.succeeded(#name);
            return __retry_outcome;
        }
    }
}
