//! The one template. Each key adds a fragment to it, and a key that is not written adds nothing.

mod attempt;
mod hooks;
mod lend;
mod retry;
mod schedule;

use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Type};

use crate::bindings::Binding;
use crate::function::Function;
use crate::keys::Key;
use crate::options::Options;
use crate::tokens::{generated_at, located_at, rename_self};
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
    /// Whether owned arguments are captured by their type. Of stacked attributes, the last sees to that.
    keeps_send: bool,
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
        keeps_send: function.is_async && !function.is_retried_again(),
        core: code!(#krate::__private),
    };
    let arguments = template.prepare_arguments(&mut function);
    let values = template.evaluate_values();
    let features = template.require_features();
    let state = template.new_call();
    let run = template.with_give_up(&template.the_loop());
    let site = (!options.has(Key::ClosureForm)).then(|| code!(let __retry_site = || ();));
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
        self.options.expr(Key::ClosureForm).map_or_else(own, ToTokens::to_token_stream)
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
