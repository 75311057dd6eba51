//! What the engine is told of the keys.
//!
//! ```text
//! tries = 4, base = first   →   let base = first;
//!                               let terms = move || Terms::new(Policy::new().tries(4).base(base), …);
//! ```
//!
//! A closure, so that the future stores the run-time values and none of the constants.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use super::{Printer, borrow, checked, code};
use crate::parse::keys::{Field, Unit};
use crate::parse::options::{Keyed, Setting};
use crate::parse::value::{Value, Variant};
use crate::syntax::exprs::{is_constant, is_item, referent, sources};
use crate::syntax::tokens::generated_at;

impl Printer<'_> {
    pub(super) fn bind_terms(&self) -> TokenStream {
        let values = self.keys.schedule.iter().filter_map(|setting| {
            let (variable, value) = (variable(setting)?, convert(setting));
            let copy =
                (setting.field == Field::Policy && !self.plan.borrows_policy).then(|| code!(*));
            Some(code!(let #variable = #copy #value;))
        });
        let statics = self.keys.shared.iter().filter_map(|(_, keyed)| require_static(&keyed.value));
        let policy = self.policy();
        // The name of a closure's type includes the `impl` around it, which a macro cannot see.
        let name = match self.keys.name {
            Some(_) => code!(""),
            None => code!(__retry::type_name_of_val(&|| ())),
        };
        let deadline = self.limit(Field::Deadline).into_iter();
        let log = self.keys.log.map(variant).into_iter();
        code! {
            #(#values)*
            #(#statics)*
            let __retry_terms = move || {
                __retry::Terms::new(#policy, #name) #(.deadline(#deadline))* #(.log(__retry::Level::#log))*
            };
        }
    }

    /// The terms, with the `name` that is evaluated at each use.
    pub(super) fn named_terms(&self) -> TokenStream {
        let name = self.keys.name.iter().map(|name| checked(&code!(name), &borrow(name), name));
        code!(__retry_terms() #(.name(#name))*)
    }

    /// `terms`, with what the call shares.
    pub(super) fn with_shared(&self, terms: &TokenStream) -> TokenStream {
        let shared = self.shared().into_iter();
        code!(#terms #(.shared(#shared))*)
    }

    pub(super) fn shared(&self) -> Option<TokenStream> {
        let fields = self.keys.shared.iter().map(|(_, Keyed { key, value })| {
            let handle = match referent(value) {
                call @ (Expr::Call(_) | Expr::MethodCall(_)) => {
                    checked(&code!(returned_handle), &borrow(call), call)
                }
                _ => checked(&code!(handle), &borrow(value), value),
            };
            code!(#key: #handle)
        });
        // With all four written, clippy would call the rest needless.
        let rest = (self.keys.shared.len() < 4).then(|| code!(..__retry::Shared::NONE));
        (!self.keys.shared.is_empty()).then(|| code!(__retry::Shared { #(#fields,)* #rest }))
    }

    /// `timeout` or `deadline`, in nanoseconds.
    pub(super) fn limit(&self, field: Field) -> Option<TokenStream> {
        self.keys.setting(field).map(read)
    }

    fn policy(&self) -> TokenStream {
        let mut policy = match self.keys.setting(Field::Policy) {
            Some(given) if variable(given).is_some() && !self.plan.borrows_policy => read(given),
            Some(given) => {
                let reference = read(given);
                code!({ *#reference })
            }
            None => code!(__retry::Policy::new()),
        };
        let mut is_literal = true;
        for setting @ Setting { key, field, spelling, value } in &self.keys.schedule {
            let argument = read(setting);
            policy = match (field, value) {
                (Field::Timeout | Field::Deadline, _) => continue,
                (Field::Policy, _) => policy,
                (_, Value::Unlimited) => code!(#policy.unlimited()),
                (Field::MaxElapsed | Field::ResetAfter, Value::Expr(_)) => {
                    let builder = format_ident!("{}", spelling.name.trim_end_matches("_ms"));
                    code!(#policy.#builder(__retry::limit_as_duration(#argument)))
                }
                _ => code!(#policy.#key(#argument)),
            };
            is_literal &= !matches!(value, Value::Expr(_));
        }
        if is_literal { code!(const { #policy }) } else { policy }
    }
}

fn read(setting: &Setting) -> TokenStream {
    variable(setting).map_or_else(|| convert(setting), |variable| code!(#variable))
}

/// Where the value is kept, unless it is constant.
fn variable(Setting { key, value, .. }: &Setting) -> Option<Ident> {
    matches!(value, Value::Expr(expr) if !is_constant(expr))
        .then(|| format_ident!("__retry_{key}", span = generated_at(key.span())))
}

/// The value in the type that the core takes.
fn convert(Setting { field, spelling, value, .. }: &Setting) -> TokenStream {
    let expr = match value {
        Value::Expr(expr) => expr,
        Value::Whole(ms, _) if matches!(field, Field::Timeout | Field::Deadline) => {
            let nanos = Literal::u64_unsuffixed(ms.saturating_mul(1_000_000));
            return code!(#nanos);
        }
        Value::Whole(whole, _) => {
            let whole = Literal::u64_unsuffixed(*whole);
            return code!(#whole);
        }
        Value::Factor(factor) => return code!(#factor),
        Value::Backoff(backoff) => return variant_of(&code!(Backoff), *backoff),
        Value::Jitter(jitter) => return variant_of(&code!(Jitter), *jitter),
        Value::Unlimited => return code!(),
    };
    let conversion = match (field, spelling.unit) {
        (Field::Policy, _) => return checked(&code!(policy), &borrow(expr), expr),
        (Field::Tries, _) => code!(count),
        (Field::Factor, _) => code!(factor),
        (Field::Backoff, _) => code!(backoff),
        (Field::Jitter, Unit::Plain) => code!(jitter),
        (_, Unit::Plain) if field.is_limit() => code!(limit),
        (_, Unit::Millis) if field.is_limit() => code!(limit_ms),
        (_, Unit::Plain) => code!(duration),
        (_, Unit::Millis) => code!(whole),
    };
    checked(&conversion, expr, expr)
}

fn variant(Variant(name): Variant) -> Ident {
    format_ident!("{name}")
}

fn variant_of(ty: &TokenStream, name: Variant) -> TokenStream {
    let name = variant(name);
    code!(__retry::#ty::#name)
}

/// A `const` would be a new value at each use, and so would share nothing.
fn require_static(value: &Expr) -> Option<TokenStream> {
    let is_an_item = |expr: &&Expr| matches!(expr, Expr::Path(path) if is_item(path));
    let item = sources(value).into_iter().find(is_an_item)?;
    let borrowed = quote_spanned!(generated_at(item.span())=> &#item);
    let call = checked(&code!(make_this_const_a_static), &borrowed, item);
    Some(code!(#call;))
}
