//! The one template. Each key adds a fragment to it, and a key that is not written adds nothing.

mod attempt;
mod hooks;
mod lend;
mod schedule;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, Type};

use crate::bindings::Binding;
use crate::function::Function;
use crate::keys::Key;
use crate::options::Options;
use crate::tokens::{as_block, braces, generated_at, is_ident, is_punct, located_at, rename_self};
use crate::types::erase_impl_trait;
use crate::value::Value;

/// `quote!` with hygienic locals.
macro_rules! code {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}
use code;

struct Template<'a> {
    options: &'a Options,
    bindings: &'a [Binding],
    body: Group,
    /// What one attempt gives, with `impl Trait` erased.
    output: Type,
    blocking: bool,
    /// The path of `retry_core::__private`.
    core: TokenStream,
}

pub fn expand(mut options: Options, mut function: Function, bindings: &[Binding]) -> TokenStream {
    follow_renamed_self(&mut options, bindings);
    let krate =
        options.expr(Key::Crate).map_or_else(|| code!(::retry_core), ToTokens::to_token_stream);
    let template = Template {
        options: &options,
        bindings,
        body: function.body.clone(),
        output: erase_impl_trait(function.output.as_ref().expect("checked before")),
        blocking: !function.is_async,
        core: code!(#krate::__private),
    };
    let arguments = template.prepare_arguments(&mut function);
    let values = template.evaluate_values();
    let features = template.require_features();
    let state = template.new_call();
    let run = template.with_give_up(&template.the_loop());
    let site = (!options.has(Key::Function)).then(|| code!(let __retry_site = || ();));
    function.with_body(&code! {
        #arguments
        #values
        #site
        #features
        #state
        #run
    })
}

impl Template<'_> {
    fn the_loop(&self) -> TokenStream {
        let core = &self.core;
        let listen = self.listen_for_cancel();
        let attempt = self.attempt();
        let decision = self.decision();
        let between = self.between_attempts();
        let stop = self.stop();
        let wait = self.wait();
        let begin = self.begin();
        code! {
            #listen
            loop {
                // The error goes out of scope before the wait, so it need not be `Send`.
                let __retry_wait = {
                    #attempt
                    #decision
                    #between
                    match __retry_next {
                        #core::Ok(__retry_wait) => __retry_wait,
                        #core::Err(__retry_info) => #stop,
                    }
                };
                #wait
                #begin
            }
        }
    }

    /// Binds `__retry_next` to a wait, or to the reason to stop.
    fn decision(&self) -> TokenStream {
        let (policy, clock, mut failure) = (self.policy(), self.clock(), self.failure());
        let mut check_cancel = TokenStream::new();
        if self.options.has(Key::When) {
            failure.extend(code!(.verdict(__retry_verdict)));
        }
        if self.options.has(Key::Deadline) {
            failure.extend(code!(.expired(__retry_expired)));
        }
        if self.options.has(Key::Cancel) {
            check_cancel = code!(let __retry_cancelled = __retry_cancel.as_mut().check().await;);
            failure.extend(code!(.cancelled(__retry_cancelled)));
        }
        code! {
            #check_cancel
            let __retry_next = __retry_call.failed(#policy, #clock, &#failure);
        }
    }

    /// Describes `__retry_failure` to the core.
    fn failure(&self) -> TokenStream {
        let (core, name) = (&self.core, self.function_name());
        let (mut failure, error) = if self.options.has(Key::WhenOk) {
            (
                code!(#core::Failure::of_outcome(#name, &__retry_failure)),
                code!(#core::Outcome::view(&__retry_failure).err()),
            )
        } else {
            (
                code!(#core::Failure::of_error(#name, &__retry_failure)),
                code!(#core::Some(&__retry_failure)),
            )
        };
        if let Some(log_error) = self.options.get(Key::LogError) {
            failure.extend(located_at(&code!(.text(#error)), log_error.name.span()));
        }
        if let Some(budget) = self.budget() {
            failure.extend(code!(.budget(#budget)));
        }
        failure
    }

    /// The steps after the decision that need the failure, any of which can call the retry off.
    fn between_attempts(&self) -> Option<TokenStream> {
        let (core, failure) = (&self.core, self.failure());
        let steps: Vec<_> =
            [self.on_retry(), self.wait_or_cancel()].into_iter().flatten().collect();
        (!steps.is_empty()).then(|| {
            code! {
                let __retry_next = match __retry_next {
                    #core::Ok(__retry_wait) => {
                        let __retry_steps = '__retry_steps: { #(#steps)* #core::Ok(__retry_wait) };
                        match __retry_steps {
                            #core::Ok(__retry_wait) => #core::Ok(__retry_wait),
                            #core::Err(__retry_reason) => #core::Err(__retry_call.abandon(__retry_reason, &#failure)),
                        }
                    }
                    __retry_stop => __retry_stop,
                };
            }
        })
    }

    fn listen_for_cancel(&self) -> Option<TokenStream> {
        let (core, signal) = (&self.core, self.options.expr(Key::Cancel)?);
        Some(code! {
            let mut __retry_cancel = #core::pin!(#core::Cancel::new(#signal));
            __retry_cancel.as_mut().check().await;
        })
    }

    fn wait_or_cancel(&self) -> Option<TokenStream> {
        let (core, clock) = (&self.core, self.clock());
        self.options.has(Key::Cancel).then(|| {
            code! {
                let __retry_pause = __retry_wait.sleep(#clock);
                if __retry_cancel.as_mut().interrupts(__retry_pause).await {
                    break '__retry_steps #core::Err(#core::Reason::Cancelled);
                }
            }
        })
    }

    fn wait(&self) -> Option<TokenStream> {
        let clock = self.clock();
        if self.blocking {
            return Some(code!(__retry_wait.block(#clock);));
        }
        // Two statements, so that no temporary of `timer = …` lives through the wait.
        (!self.options.has(Key::Cancel))
            .then(|| code!(let __retry_pause = __retry_wait.sleep(#clock); __retry_pause.await;))
    }

    fn budget(&self) -> Option<TokenStream> {
        self.options
            .expr(Key::Budget)
            .map(|budget| self.take(&code!(budget), &borrow(budget), budget))
    }

    /// Passes `argument` through a function of the core that checks its type. Errors point at
    /// `value`, and those of repeated uses become one.
    fn take(&self, function: &TokenStream, argument: &impl ToTokens, value: &Expr) -> TokenStream {
        let (core, span) = (&self.core, generated_at(value.span()));
        let function = located_at(&code!(#core::#function), span);
        quote_spanned!(span=> #function(#argument))
    }

    fn clock(&self) -> TokenStream {
        match self.options.expr(Key::Timer) {
            Some(timer) => self.take(&code!(timer), &borrow(timer), timer),
            None => code!(__retry_timer),
        }
    }

    /// Each of these macros is an error if its feature is off, so each is called only once.
    fn require_features(&self) -> TokenStream {
        let core = &self.core;
        let default = if self.blocking { code!(thread_timer) } else { code!(default_timer) };
        let timer =
            (!self.options.has(Key::Timer)).then(|| code!(let __retry_timer = #core::#default!();));
        let nesting = self.options.has(Key::ShareTries).then(|| code!(#core::share_tries!();));
        code!(#timer #nesting)
    }

    /// The name of a closure's type includes the `impl` around the function, which a macro cannot see.
    fn function_name(&self) -> TokenStream {
        let core = &self.core;
        let own = || code!(#core::type_name_of_val(&__retry_site));
        self.options.expr(Key::Function).map_or_else(own, ToTokens::to_token_stream)
    }
}

fn borrow(expr: &Expr) -> TokenStream {
    match expr {
        Expr::Reference(_) => expr.to_token_stream(),
        _ => quote_spanned!(generated_at(expr.span())=> &(#expr)),
    }
}

/// async-trait renames `self` in the body, but not in this attribute.
fn follow_renamed_self(options: &mut Options, bindings: &[Binding]) {
    let Some(receiver) = bindings.iter().find(|binding| binding.name != binding.local) else {
        return;
    };
    for setting in &mut options.0 {
        if let Value::Expr(expr) = &mut setting.value {
            if let Ok(renamed) = syn::parse2(rename_self(expr.to_token_stream(), &receiver.local)) {
                **expr = renamed;
            }
        }
    }
}

/// The error, and the item as it was, so that callers and editors see no further errors.
pub fn refusal(error: &Error, args: TokenStream, item: TokenStream) -> TokenStream {
    let args: Vec<_> = args.into_iter().collect();
    let attempt = args.windows(3).find_map(|window| match window {
        [key, equals, TokenTree::Ident(name)]
            if is_ident(key, "attempt") && is_punct(equals, '=') =>
        {
            Some(name)
        }
        _ => None,
    });
    let mut item: Vec<_> = item.into_iter().collect();
    if let (Some(attempt), Some(last)) = (attempt, item.last_mut()) {
        if let Some(body) = as_block(last) {
            let statements = body.stream();
            *last = braces(body.span(), code!(let #attempt = 1u32; let _ = #attempt; #statements))
                .into();
        }
    }
    let error = error.to_compile_error();
    code!(#error #(#item)*)
}
