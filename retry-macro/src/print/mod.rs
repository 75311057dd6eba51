//! The last stage: the one loop, which only drives the core's engine. Each key adds a fragment to
//! it, and a key that is not written adds nothing.
//!
//! ```text
//! let terms = || Terms::new(policy, name);
//! let mut engine = Engine::start(..);
//! let (failure, stop) = 'call: {
//!     admit;
//!     loop {
//!         let failure = attempt, which returns a success;
//!         let wait = engine.failed(..) or break;
//!         on_retry; engine.confirm(..) or break;
//!         sleep; admit;
//!     }
//! };
//! give_up(failure, engine.give_up(..))
//! ```

mod arguments;
mod attempt;
mod disturb;
mod hooks;
mod plain;
mod race;
mod terms;
mod wait;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use crate::parse::function::Function;
use crate::parse::keys::{Field, Sharer};
use crate::parse::options::Options;
use crate::plan::{Body, Engine, Plan};
use crate::syntax::tokens::{as_block, braces, generated_at, located_at};

/// `quote!` with hygienic locals. `__retry` is the core's hidden module.
macro_rules! code {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}
use code;

pub fn function(plan: &Plan, mut function: Function) -> TokenStream {
    let printer = Printer::new(plan);
    let arguments = printer.prepare_arguments(&mut function);
    function.with_body(&printer.call(&arguments))
}

pub fn invocation(plan: &Plan) -> TokenStream {
    let printer = Printer::new(plan);
    let call = printer.call(&code!());
    let core = printer.core_path();
    if printer.is_blocking { code!(#core::call0(|| { #call })) } else { code!(async { #call }) }
}

/// The item stays as it was, with any `attempt` variable, so that nothing else is reported.
pub fn refusal(error: syn::Error, args: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = Vec::from_iter(item);
    let attempt = syn::parse2::<Options>(args).ok().and_then(|keys| keys.attempt);
    if let (Some(number), Some(body)) = (attempt, item.last().and_then(as_block)) {
        let block = code!(let #number = 1u32; let _ = #number; if false { loop {} } else #body);
        item.splice(item.len() - 1.., [braces(body.span(), block).into()]);
    }
    let error = error.into_compile_error();
    code!(#error #[allow(unused)] #(#item)*)
}

struct Printer<'a> {
    plan: &'a Plan,
    keys: &'a Options,
    is_blocking: bool,
}

impl<'a> Printer<'a> {
    fn new(plan: &'a Plan) -> Self {
        Self { plan, keys: &plan.keys, is_blocking: plan.keys.blocking.is_some() }
    }

    fn core_path(&self) -> TokenStream {
        match &self.keys.krate {
            Some(path) => code!(#path::__private),
            None => code!(::retry_core::__private),
        }
    }

    fn call(&self, arguments: &TokenStream) -> TokenStream {
        let core = self.core_path();
        let (timer, terms, engine) = (self.default_timer(), self.bind_terms(), self.engine());
        let finish = self.finish(&self.the_loop());
        let call = code! {
            #arguments
            #timer
            #terms
            let mut __retry_engine = #engine;
            #finish
        };
        let hedge = self.keys.sharing(Sharer::Hedge).map(|hedge| &hedge.key);
        match self.keys.gate().or(hedge).or(self.keys.share_tries.as_ref()).map(Ident::to_string) {
            Some(key) => code!(use #core as __retry; __retry::needs_std!(#key, { #call })),
            None => code!(use #core as __retry; #call),
        }
    }

    /// Gives the failure and the stop, unless it returns a success.
    fn the_loop(&self) -> TokenStream {
        let cancel = self.listen_for_cancel();
        let deadline = self
            .keys
            .setting(Field::Deadline)
            .map(|_| code!(let mut __retry_deadline = __retry::pin!(__retry::Alarm::deadline());));
        let progress = self.keys.progress.as_ref().map(|progress| {
            let start = checked(&code!(Progress::new), &progress.value, &progress.value);
            code!(let mut __retry_progress = #start;)
        });
        let admit = self.admit_first();
        let decide = (self.plan.engine != Engine::Plain).then(|| self.decide());
        let (attempt, hook) = (self.attempt(), self.on_retry());
        let retry = self.wait_after(&code!(#attempt #decide #hook));
        let label = disturb::label();
        code!('__retry_call: { #cancel #deadline #progress #admit #label loop { #retry } })
    }

    fn engine(&self) -> TokenStream {
        let clock = self.clock();
        match self.plan.engine {
            Engine::Plain | Engine::Count => code!(__retry::Count::START),
            Engine::Full => code!(__retry::Engine::start(&__retry_terms(), #clock)),
            Engine::Gated => code!(__retry::Gated::start(&__retry_terms(), #clock)),
        }
    }

    fn clock(&self) -> TokenStream {
        self.clock_through(&code!(timer))
    }

    fn clock_through(&self, function: &TokenStream) -> TokenStream {
        match &self.keys.timer {
            Some(timer) => checked(function, &borrow(timer), timer),
            None => code!(__retry_timer),
        }
    }

    /// Each of these macros is an error if its feature is off, so it is called only once.
    fn default_timer(&self) -> Option<TokenStream> {
        let default = if self.is_blocking { code!(thread_timer) } else { code!(default_timer) };
        self.keys.timer.is_none().then(|| code!(let __retry_timer = __retry::#default!();))
    }

    /// Where a message about the outcome's type points.
    fn output_span(&self) -> proc_macro2::Span {
        match &self.plan.body {
            Body::Function { output, .. } => output.span(),
            Body::Inline(body) => body.code().span(),
        }
    }

    /// A use of `Outcome`. All are located alike, so that a wrong type is one error.
    fn outcome(&self, function: &TokenStream, argument: &TokenStream) -> TokenStream {
        let function = self.outcome_function(function);
        let argument = match argument.clone().into_iter().count() {
            1 | 2 => located_at(argument, self.output_span()),
            _ => argument.clone(),
        };
        quote_spanned!(generated_at(self.output_span())=> #function(#argument))
    }

    fn outcome_function(&self, function: &TokenStream) -> TokenStream {
        located_at(&code!(__retry::Outcome::#function), self.output_span())
    }

    /// What the loop carries for `error`: with `when_ok` a whole outcome, and else the error itself.
    fn as_failure(&self, error: &TokenStream) -> TokenStream {
        match self.keys.when_ok {
            Some(_) => self.outcome(&code!(fail), error),
            None => error.clone(),
        }
    }
}

/// Passes `argument` through a function of the core that checks its type. Errors point at `value`,
/// and those of repeated uses become one.
fn checked(function: &TokenStream, argument: &impl ToTokens, value: &impl Spanned) -> TokenStream {
    let span = generated_at(value.span());
    let function = located_at(&code!(__retry::#function), span);
    quote_spanned!(span=> #function(#argument))
}

fn borrow(expr: &Expr) -> TokenStream {
    match expr {
        Expr::Reference(_) => expr.to_token_stream(),
        _ => quote_spanned!(generated_at(expr.span())=> &(#expr)),
    }
}
