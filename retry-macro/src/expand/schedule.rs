//! The schedule keys and time limits, and the state that they need.
//!
//! Values are evaluated once, before the first attempt. One that cannot change during the call is
//! instead written where it is used, which comes to the same and keeps it out of the future.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::format_ident;
use syn::Expr;

use super::{Template, borrow, code};
use crate::bindings::{Binding, Kind};
use crate::keys::{Key, Unit};
use crate::options::Setting;
use crate::tokens::{calls, generated_at};
use crate::value::{Value, Word};

impl Template<'_> {
    /// Binds each value that could change.
    pub(super) fn evaluate_values(&self) -> TokenStream {
        let evaluate = |setting: &Setting| {
            let (variable, value) = (self.variable(setting)?, self.convert(setting)?);
            let copy = (setting.spelling.key == Key::Policy).then(|| code!(*));
            Some(code!(let #variable = #copy #value;))
        };
        self.options.0.iter().filter_map(evaluate).collect()
    }

    /// A `&Policy`.
    pub(super) fn policy(&self) -> TokenStream {
        let core = &self.core;
        let mut policy = match self.options.get(Key::Policy) {
            Some(given) if self.variable(given).is_some() => self.read(given),
            Some(given) => {
                let reference = self.read(given);
                code!((*#reference))
            }
            None => code!(#core::Policy::new()),
        };
        let mut is_constant = !self.options.has(Key::Policy);
        for setting @ Setting { name, spelling, value } in &self.options.0 {
            let read = || self.read(setting);
            let is_literal = !matches!(value, Value::Expr(_));
            policy = match (spelling.key, value) {
                (Key::Tries, Value::Unlimited) => code!(#policy.unlimited()),
                (Key::MaxElapsed | Key::ResetAfter, Value::Expr(_)) => {
                    let set = format_ident!("{}", spelling.name.trim_end_matches("_ms"));
                    let limit = read();
                    code!(#core::#set(#policy, #limit))
                }
                (
                    Key::Tries
                    | Key::Backoff
                    | Key::Base
                    | Key::Factor
                    | Key::MaxWait
                    | Key::Jitter
                    | Key::MaxElapsed
                    | Key::ResetAfter,
                    _,
                ) => {
                    let value = read();
                    code!(#policy.#name(#value))
                }
                _ => continue,
            };
            is_constant &= is_literal;
        }
        if is_constant {
            policy = code!(const { #policy });
        }
        match self.limit(Key::Deadline) {
            Some(deadline) => code!(&#core::deadline(#policy, #deadline)),
            None => code!(&#policy),
        }
    }

    /// `timeout` or `deadline` as an `Option<Duration>`.
    pub(super) fn limit(&self, key: Key) -> Option<TokenStream> {
        self.options.get(key).map(|setting| self.read(setting))
    }

    pub(super) fn new_call(&self) -> TokenStream {
        let (core, policy, clock) = (&self.core, self.policy(), self.clock());
        if self.needs_history() {
            code!(let mut __retry_call = #core::Call::remembering(#policy, #clock);)
        } else {
            code!(let mut __retry_call = #core::Call::COUNTING;)
        }
    }

    pub(super) fn begin(&self) -> Option<TokenStream> {
        let may_reset = self.options.has(Key::Policy) || self.options.has(Key::ResetAfter);
        let (policy, clock) = may_reset.then(|| (self.policy(), self.clock()))?;
        Some(code!(__retry_call.begin(#policy, #clock);))
    }

    fn needs_history(&self) -> bool {
        self.options.0.iter().any(|Setting { spelling, value, .. }| match spelling.key {
            Key::Policy | Key::MaxElapsed | Key::ResetAfter | Key::Deadline | Key::ShareTries => {
                true
            }
            Key::Jitter => {
                spelling.unit == Unit::Plain
                    && matches!(value, Value::Expr(_) | Value::Word(Word::Decorrelated))
            }
            _ => false,
        })
    }

    fn read(&self, setting: &Setting) -> TokenStream {
        match self.variable(setting) {
            Some(variable) => code!(#variable),
            None => self.convert(setting).unwrap_or_default(),
        }
    }

    /// Where the value is kept, if it must be.
    fn variable(&self, Setting { name, value, .. }: &Setting) -> Option<Ident> {
        matches!(value, Value::Expr(expr) if !self.is_stable(expr))
            .then(|| format_ident!("__retry_{name}", span = generated_at(name.span())))
    }

    /// The value in the type that the core takes. `None` for a key that is not evaluated up front.
    fn convert(&self, Setting { spelling, value, .. }: &Setting) -> Option<TokenStream> {
        let core = &self.core;
        let expr = match (value, spelling.key) {
            (Value::Expr(expr), _) => expr,
            (Value::Whole(ms, _), Key::Timeout | Key::Deadline) => {
                return Some(code!(#core::limit_ms(#ms)));
            }
            (Value::Whole(whole, _), _) => {
                let whole = Literal::u64_unsuffixed(*whole);
                return Some(code!(#whole));
            }
            (Value::Factor(factor), _) => return Some(code!(#factor)),
            (Value::Word(word), key) => {
                let variant = format_ident!("{}", format!("{word:?}"));
                return Some(if key == Key::Backoff {
                    code!(#core::Backoff::#variant)
                } else {
                    code!(#core::Jitter::#variant)
                });
            }
            (Value::Flag | Value::Names(_) | Value::Unlimited, _) => return None,
        };
        let conversion = match (spelling.key, spelling.unit) {
            (Key::Policy, _) => return Some(self.take(&code!(policy), &borrow(expr), expr)),
            (Key::Tries, _) => code!(count),
            (Key::Factor, _) => code!(factor),
            (Key::Backoff, _) => code!(backoff),
            (Key::Jitter, Unit::Plain) => code!(jitter),
            (Key::Base | Key::MaxWait, Unit::Plain) => code!(duration),
            (Key::Base | Key::MaxWait | Key::Jitter, Unit::Millis) => code!(whole),
            (Key::MaxElapsed | Key::ResetAfter | Key::Timeout | Key::Deadline, Unit::Plain) => {
                code!(limit)
            }
            (Key::MaxElapsed | Key::ResetAfter | Key::Timeout | Key::Deadline, Unit::Millis) => {
                code!(limit_ms)
            }
            _ => return None,
        };
        Some(self.take(&conversion, expr, expr))
    }

    /// Whether `expr` has no effect and gives the same value throughout the call.
    fn is_stable(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Lit(_) => true,
            Expr::Path(_) => self.is_fixed(expr, |kind| kind != Kind::MutRef),
            Expr::Field(field) => self.is_behind_shared_ref(&field.base),
            Expr::Paren(inner) => self.is_stable(&inner.expr),
            Expr::Reference(inner) => self.is_stable(&inner.expr),
            Expr::Cast(inner) => self.is_stable(&inner.expr),
            Expr::Binary(binary) => self.is_stable(&binary.left) && self.is_stable(&binary.right),
            Expr::Call(call) => {
                let is_constructor = |owner: &str, name: &str| {
                    matches!((owner, name), (_, "Some") | ("Backoff", "Custom"))
                        || owner == "Duration" && name.starts_with("from_")
                };
                calls(expr, is_constructor)
                    && call.args.iter().all(|argument| self.is_stable(argument))
            }
            _ => false,
        }
    }

    /// An owned argument's fields do not count: they may lie behind a `&mut` that it holds.
    fn is_behind_shared_ref(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Field(field) => self.is_behind_shared_ref(&field.base),
            _ => self.is_fixed(expr, |kind| kind == Kind::SharedRef),
        }
    }

    /// Whether `expr` names a constant, a static, or an argument of an allowed kind that no attempt can assign.
    fn is_fixed(&self, expr: &Expr, is_allowed: fn(Kind) -> bool) -> bool {
        let Expr::Path(path) = expr else { return false };
        let Some(name) = path.path.get_ident() else { return true };
        let is_unchanging = |binding: &Binding| {
            is_allowed(binding.kind)
                && binding.mutability.is_none()
                && !self.is_named(Key::Keep, binding)
        };
        !self.options.names(Key::Attempt).contains(name)
            && self.bindings.iter().filter(|binding| binding.local == *name).all(is_unchanging)
    }
}
