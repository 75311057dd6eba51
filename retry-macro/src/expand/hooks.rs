//! Predicates and hooks.
//!
//! A plain closure is passed to a function whose bound gives its parameters their types. An async
//! one becomes an async block, since `AsyncFn` bounds lose `Send`:
//!
//! ```text
//! async |error, retry| body   →   async { let error = &failure; let retry = info; body }
//! ```

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, ReturnType, Type, parse_quote};

use super::{Template, code};
use crate::keys::Key;
use crate::tokens::{as_block, braces, generated_at, located_at};

pub(super) fn as_async(hook: &Expr) -> Option<&ExprClosure> {
    match hook {
        Expr::Closure(closure) if closure.asyncness.is_some() => Some(closure),
        _ => None,
    }
}

impl Template<'_> {
    /// The verdict of `when` or `when_ok` on `subject`.
    pub(super) fn judge(&self, key: Key, subject: &TokenStream) -> Option<TokenStream> {
        let predicate = self.options.expr(key)?;
        let call = self.call(predicate, &code!(call1), std::slice::from_ref(subject));
        Some(self.take(&code!(Judgement::verdict), &call, predicate))
    }

    pub(super) fn on_retry(&self) -> Option<TokenStream> {
        let hook = self.options.expr(Key::OnRetry)?;
        let (core, policy, clock) = (&self.core, self.policy(), self.clock());
        let call_off = |error: &TokenStream, reason: TokenStream| {
            let failure =
                if self.options.has(Key::WhenOk) { self.fail(error) } else { error.clone() };
            code!(__retry_failure = #failure; break '__retry_steps #core::Err(#core::Reason::#reason);)
        };
        let given = match as_async(hook) {
            Some(closure) => {
                let (error, retry) = (&closure.inputs[0], &closure.inputs[1]);
                let (lend, body) = (self.lend_to_hook(hook, true), self.hook_body(closure, None));
                let block = braces(
                    closure.body.span(),
                    code!(#lend let #error = &__retry_failure; let #retry = __retry_info; #body),
                );
                self.limited(
                    &code!(async #block),
                    None,
                    &code!(),
                    &call_off(&self.timed_out(), code!(OutOfTime)),
                )
            }
            None => {
                let call =
                    self.call(hook, &code!(call2), &[code!(&__retry_failure), code!(__retry_info)]);
                self.enclosed_call(&code!(|| #call))
            }
        };
        let failed = call_off(&code!(__retry_error), code!(HookFailed));
        let result = located_at(&code!(#core::HookResult::result(__retry_given)), hook.span());
        Some(code! {
            let __retry_info = __retry_call.retry_info(__retry_wait);
            let __retry_given = #given;
            if let #core::Err(__retry_error) = #result {
                #failed
            }
            if !__retry_call.still_fits(#policy, #clock, __retry_wait) {
                break '__retry_steps #core::Err(#core::Reason::OutOfTime);
            }
        })
    }

    /// Leaves the loop with `__retry_failure`.
    pub(super) fn stop(&self) -> TokenStream {
        if self.options.has(Key::GiveUp) {
            code!(break (__retry_failure, __retry_info))
        } else if self.options.has(Key::WhenOk) {
            code!(return __retry_failure)
        } else {
            let outcome = self.fail(&code!(__retry_failure));
            code!(return #outcome)
        }
    }

    /// Runs `give_up` after the loop, where `cancel` borrows nothing any more.
    pub(super) fn with_give_up(&self, the_loop: &TokenStream) -> TokenStream {
        let Some(hook) = self.options.expr(Key::GiveUp) else { return the_loop.clone() };
        let output = &self.output;
        let run = code!(let (__retry_failure, __retry_info) = { #the_loop };);
        let Some(closure) = as_async(hook) else {
            let call = self.call(
                hook,
                &code!(call2::<_, _, #output>),
                &[code!(__retry_failure), code!(__retry_info)],
            );
            return code!(#run #call);
        };
        let (error, info) = (&closure.inputs[0], &closure.inputs[1]);
        let block = braces(closure.body.span(), self.hook_body(closure, Some(output)));
        // The block takes the error only if it uses it, so an unused one need not be `Send`.
        code! {
            let __retry_give_up = {
                #run
                let #error = __retry_failure;
                let #info = __retry_info;
                async move #block
            };
            __retry_give_up.await
        }
    }

    /// Calls a plain closure through `helper`, and anything else directly, so that a function of
    /// `&dyn Error` or `&str` gets its argument coerced.
    fn call(&self, callee: &Expr, helper: &TokenStream, arguments: &[TokenStream]) -> TokenStream {
        let span = generated_at(callee.span());
        let arguments = arguments.iter().map(|argument| located_at(argument, span));
        if !matches!(callee, Expr::Closure(_)) {
            return quote_spanned!(span=> (#callee)(#(#arguments),*));
        }
        let core = &self.core;
        let helper = located_at(&code!(#core::#helper), span);
        let lend = self.lend_to_hook(callee, false);
        let call = quote_spanned!(span=> #helper(#(#arguments,)* #callee));
        if lend.is_empty() { call } else { quote_spanned!(span=> { #lend #call }) }
    }

    /// The statements of an async closure, typed as it declares or else as `expected`.
    fn hook_body(&self, closure: &ExprClosure, expected: Option<&Type>) -> TokenStream {
        let inferred = parse_quote!(_);
        let ty = match &closure.output {
            ReturnType::Type(_, declared) => declared,
            ReturnType::Default => expected.unwrap_or(&inferred),
        };
        // The closure's own braces are reused: inside another pair they would be `unused_braces`.
        let body = closure.body.to_token_stream();
        let block = match &Vec::from_iter(body.clone())[..] {
            [only] => as_block(only),
            _ => None,
        };
        self.typed(ty, &block.unwrap_or_else(|| braces(generated_at(closure.body.span()), body)))
    }
}
