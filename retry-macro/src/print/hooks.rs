//! Predicates and hooks.
//!
//! A plain closure is passed to a function whose bound gives its parameters their types. An async
//! one becomes an async block, since `AsyncFn` bounds lose `Send`:
//!
//! ```text
//! async |error, retry| body   →   async { let error = &failure; let retry = info; body }
//! ```

use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Type, parse_quote};

use super::attempt::timed_out;
use super::wait::or_stop;
use super::{Printer, checked, code};
use crate::parse::callback::{AsyncHook, Hook};
use crate::parse::keys::Field;
use crate::plan::{Body, Engine};
use crate::syntax::tokens::{as_block, braces, generated_at, located_at};

impl Printer<'_> {
    /// The verdict of `when` or `when_ok` on `subject`.
    pub(super) fn verdict(&self, predicate: &Expr, subject: &TokenStream) -> TokenStream {
        let call = self.invoke(predicate, &code!(call1), std::slice::from_ref(subject));
        checked(&code!(Judgement::verdict), &call, predicate)
    }

    pub(super) fn on_timeout(&self) -> Option<TokenStream> {
        let hook = &self.keys.on_timeout.as_ref()?.value;
        let call = checked(&code!(Nothing::given), &self.invoke(hook, &code!(call0), &[]), hook);
        Some(code!(#call;))
    }

    pub(super) fn on_retry(&self) -> Option<TokenStream> {
        let hook = &self.keys.on_retry.as_ref()?.value;
        let result = code!(__retry::HookResult::result(__retry_given));
        let result = located_at(&result, hook.code().span());
        let replace = self.keys.when_ok.as_ref().map(|_| code!(.map_err(__retry::Outcome::fail)));
        let ended = code!(__retry::hook_ended(&mut __retry_failure, #result #replace));
        let (run, ended) = match hook {
            Hook::Plain(callee) => {
                let arguments = [code!(&__retry_failure), code!(__retry_wait.info())];
                (self.call_sharing_tries(&self.invoke(callee, &code!(call2), &arguments)), ended)
            }
            Hook::Async(closure) => {
                let AsyncHook { failure, info, body, .. } = &**closure;
                let (lend, statements) =
                    (self.lend_to_hook(hook.code(), true), hook_body(closure, None));
                let block = braces(
                    body.span(),
                    code!(#lend let #failure = &__retry_failure; let #info = __retry_wait.info(); #statements),
                );
                (self.await_within_call(&code!(async #block)), self.unless_dropped(ended))
            }
        };
        let clock = self.clock();
        let confirm =
            code!(__retry_engine.confirm(&__retry_terms(), #clock, __retry_wait, __retry_hook));
        let confirm = or_stop(&confirm, &code!(__retry_failure));
        Some(code! {
            let __retry_hook = { let __retry_given = #run; #ended };
            #confirm
        })
    }

    /// The deadline can leave a hook's work half done, as it can an attempt's.
    fn unless_dropped(&self, ended: TokenStream) -> TokenStream {
        let Some(deadline) = self.keys.setting(Field::Deadline) else { return ended };
        let limit = self.keys.dropping_limit().unwrap_or(&deadline.key);
        let (on_timeout, timed_out) = (self.on_timeout(), self.as_failure(&timed_out(limit)));
        code! {
            match __retry_given {
                __retry::Ok(__retry_given) => #ended,
                __retry::Err(_) => { #on_timeout __retry_failure = #timed_out; __retry::Hook::Dropped }
            }
        }
    }

    /// Runs `the_loop`, and gives up with its failure. By then `cancel` borrows nothing any more.
    pub(super) fn finish(&self, the_loop: &TokenStream) -> TokenStream {
        if self.plan.engine == Engine::Plain {
            return the_loop.clone();
        }
        let (terms, failure) = (self.with_shared(&self.named_terms()), self.failure());
        let stopped = code! {
            let (__retry_failure, __retry_stop) = #the_loop;
            let __retry_info = __retry_engine.give_up(&#terms, __retry_stop, &#failure);
        };
        let output: Type = match &self.plan.body {
            Body::Function { output, .. } => (**output).clone(),
            Body::Inline(_) => parse_quote!(_),
        };
        match self.keys.give_up.as_ref().map(|hook| &hook.value) {
            None if self.keys.when_ok.is_some() => code!(#stopped __retry_failure),
            None => {
                let outcome = self.outcome(&code!(fail), &code!(__retry_failure));
                code!(#stopped #outcome)
            }
            Some(Hook::Plain(callee)) => {
                let arguments = [code!(__retry_failure), code!(__retry_info)];
                let call = self.invoke(callee, &code!(call2::<_, _, #output>), &arguments);
                code!(#stopped #call)
            }
            Some(Hook::Async(closure)) => {
                let AsyncHook { failure, info, body, .. } = &**closure;
                let block = braces(body.span(), hook_body(closure, Some(&output)));
                let bound =
                    code!(#stopped let #failure = __retry_failure; let #info = __retry_info;);
                match self.plan.body {
                    // The block takes the error only if it uses it, so an unused one need not be `Send`.
                    Body::Function { .. } => {
                        code!(let __retry_give_up = { #bound async move #block }; __retry_give_up.await)
                    }
                    // Here `move` would take the caller's variables.
                    Body::Inline(_) => code!(#bound async #block.await),
                }
            }
        }
    }

    /// Calls a plain closure through `helper`, and anything else directly, so that a function of
    /// `&dyn Error` or `&str` gets its argument coerced.
    fn invoke(
        &self,
        callee: &Expr,
        helper: &TokenStream,
        arguments: &[TokenStream],
    ) -> TokenStream {
        let span = generated_at(callee.span());
        let arguments = arguments.iter().map(|argument| located_at(argument, span));
        match callee {
            Expr::Closure(_) => {}
            // What these make is new at each use. Through `&`, one that counts does not compile.
            Expr::Call(_) | Expr::MethodCall(_) | Expr::Block(_) => {
                return quote_spanned!(span=> (&#callee)(#(#arguments),*));
            }
            _ => return quote_spanned!(span=> (#callee)(#(#arguments),*)),
        }
        let helper = located_at(&code!(__retry::#helper), span);
        let lend = self.lend_to_hook(callee.to_token_stream(), false);
        let call = quote_spanned!(span=> #helper(#(#arguments,)* #callee));
        if lend.is_empty() { call } else { quote_spanned!(span=> { #lend #call }) }
    }
}

/// The statements of an async closure, typed as it declares or else as `expected`.
fn hook_body(hook: &AsyncHook, expected: Option<&Type>) -> TokenStream {
    let inferred = parse_quote!(_);
    // The closure's own braces are reused: inside another pair they would be `unused_braces`.
    let body = hook.body.to_token_stream();
    let block = match &Vec::from_iter(body.clone())[..] {
        [only] => as_block(only),
        _ => None,
    };
    let block = block.unwrap_or_else(|| braces(generated_at(hook.body.span()), body));
    typed(hook.output.as_ref().or(expected).unwrap_or(&inferred), &block)
}

/// `body` as statements of type `ty`. The `return` that never runs lets `?` and `return` in the
/// body convert as they would in a function, and the `let` makes its tail coerce.
pub(super) fn typed(ty: &Type, body: &Group) -> TokenStream {
    code! {
        if false {
            return __retry::typed_as::<#ty>();
        }
        let __retry_typed: #ty = if false { __retry::typed_as() } else #body;
        __retry_typed
    }
}
