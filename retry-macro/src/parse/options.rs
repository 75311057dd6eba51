//! Parses the keys, each into a field of its own type.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, ExprLit, ExprPath, Lit, Path, Result, Token};

use super::callback::{self, Hook};
use super::keys::{self, Field, Key, Sharer, Spelling};
use super::value::{self, Value, Variant};

#[derive(Default)]
pub struct Options {
    /// In the order written, which is the order of evaluation.
    pub schedule: Vec<Setting>,
    pub progress: Option<Keyed<Expr>>,
    pub when: Option<Keyed<Expr>>,
    pub when_ok: Option<Keyed<Expr>>,
    pub cancel: Option<Keyed<Expr>>,
    pub shared: Vec<(Sharer, Keyed<Expr>)>,
    pub share_tries: Option<Ident>,
    pub on_retry: Option<Keyed<Hook>>,
    pub on_timeout: Option<Keyed<Expr>>,
    pub give_up: Option<Keyed<Hook>>,
    pub attempt: Option<Ident>,
    pub log: Option<Variant>,
    pub log_error: Option<Ident>,
    pub name: Option<Expr>,
    pub clone: Vec<Ident>,
    pub keep: Vec<Ident>,
    pub blocking: Option<Ident>,
    pub timer: Option<Expr>,
    pub krate: Option<Path>,
    written: Vec<(Key, Ident)>,
}

/// A value, with the key for messages to point at.
pub struct Keyed<T> {
    pub key: Ident,
    pub value: T,
}

pub struct Setting {
    pub key: Ident,
    pub field: Field,
    pub spelling: Spelling,
    pub value: Value,
}

impl Options {
    pub fn setting(&self, field: Field) -> Option<&Setting> {
        self.schedule.iter().find(|setting| setting.field == field)
    }

    pub fn sharing(&self, sharer: Sharer) -> Option<&Keyed<Expr>> {
        self.shared.iter().find(|(given, _)| *given == sharer).map(|(_, keyed)| keyed)
    }

    /// `timeout` or `deadline`.
    pub fn dropping_limit(&self) -> Option<&Ident> {
        self.setting(Field::Timeout).or(self.setting(Field::Deadline)).map(|limit| &limit.key)
    }

    /// `throttle` or `breaker`.
    pub fn gate(&self) -> Option<&Ident> {
        self.sharing(Sharer::Throttle).or(self.sharing(Sharer::Breaker)).map(|gate| &gate.key)
    }

    /// The code that runs between attempts, and so may change any argument.
    pub fn callbacks(&self) -> TokenStream {
        let plain = [&self.when, &self.when_ok, &self.on_timeout, &self.progress, &self.cancel];
        let plain = plain.into_iter().flatten().map(|keyed| keyed.value.to_token_stream());
        let hooks = [&self.on_retry, &self.give_up].into_iter().flatten();
        let all = plain.chain(hooks.map(|hook| hook.value.code()));
        quote::quote!(#(#all;)*)
    }

    /// Parses one key, its value and the comma after it.
    pub fn parse_one(&mut self, input: ParseStream) -> Result<()> {
        let key = input.call(Ident::parse_any).map_err(|error| {
            Error::new(error.span(), "expected a key, as in `#[retry(tries = 3)]`")
        })?;
        let text = key.to_string();
        let spelling = keys::find(&text).ok_or_else(|| {
            let advice = keys::advice_for_unknown(&text);
            Error::new(key.span(), format!("unknown key `{text}`; {advice}"))
        })?;
        if let Some((_, earlier)) = self.written.iter().find(|(other, _)| *other == spelling.key) {
            let message = if *earlier == key {
                format!("`{key}` is given twice; write it once")
            } else {
                format!("`{key}` conflicts with `{earlier}`; keep one of them")
            };
            return Err(Error::new(key.span(), message));
        }
        self.written.push((spelling.key, key.clone()));
        self.parse_value(input, &key, spelling)?;
        if !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
            let example = spelling.example();
            return Err(input.error(format!("expected `,` after the value, as in {example}")));
        }
        Ok(())
    }

    fn parse_value(&mut self, input: ParseStream, key: &Ident, spelling: Spelling) -> Result<()> {
        let expr = || value::expression(input, key, spelling);
        let code = || value::not_a_literal(expr()?, spelling);
        let keyed = |value| Keyed { key: key.clone(), value };
        let predicate = || callback::plain::<1>(expr()?, spelling, "`on_retry`").map(keyed);
        let hook = || Hook::of(expr()?, spelling).map(|value| Keyed { key: key.clone(), value });
        let names = || names(input).map_err(|error| value::misshapen(error.span(), spelling));
        match spelling.key {
            Key::Schedule(field) => {
                let value = Value::of(expr()?, field, spelling)?;
                self.schedule.push(Setting { key: key.clone(), field, spelling, value });
            }
            Key::Progress => self.progress = Some(keyed(code()?)),
            Key::When => self.when = Some(predicate()?),
            Key::WhenOk => self.when_ok = Some(predicate()?),
            Key::Cancel => self.cancel = Some(keyed(code()?)),
            Key::Shared(sharer) => self.shared.push((sharer, keyed(code()?))),
            Key::ShareTries => self.share_tries = Some(flag(input, key)?),
            Key::OnRetry => self.on_retry = Some(hook()?),
            Key::OnTimeout => {
                self.on_timeout = Some(keyed(callback::plain::<0>(expr()?, spelling, "the body")?));
            }
            Key::GiveUp => self.give_up = Some(hook()?),
            Key::Attempt => self.attempt = Some(variable(&expr()?, spelling)?),
            Key::Log => self.log = Some(value::level(&expr()?, spelling)?),
            Key::LogError => self.log_error = Some(flag(input, key)?),
            Key::Name => {
                self.name = Some(match expr()? {
                    text @ Expr::Lit(ExprLit { lit: Lit::Str(_), .. }) => text,
                    other => value::not_a_literal(other, spelling)?,
                });
            }
            Key::Clone => self.clone = names()?,
            Key::Keep => self.keep = names()?,
            Key::Blocking => self.blocking = Some(flag(input, key)?),
            Key::Timer => self.timer = Some(code()?),
            Key::Crate => self.krate = Some(path(&expr()?, spelling)?),
        }
        Ok(())
    }
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut options = Self::default();
        while !input.is_empty() {
            options.parse_one(input)?;
        }
        Ok(options)
    }
}

fn flag(input: ParseStream, key: &Ident) -> Result<Ident> {
    if input.is_empty() || input.peek(Token![,]) {
        return Ok(key.clone());
    }
    Err(Error::new(key.span(), format!("`{key}` is a flag; write it alone, or leave it out")))
}

fn names(input: ParseStream) -> Result<Vec<Ident>> {
    let content;
    syn::parenthesized!(content in input);
    Ok(content.parse_terminated(Ident::parse_any, Token![,])?.into_iter().collect())
}

fn path(expr: &Expr, spelling: Spelling) -> Result<Path> {
    match expr {
        Expr::Path(ExprPath { qself: None, path, .. }) if !path.is_ident("Self") => {
            Ok(path.clone())
        }
        _ => Err(value::wrong_type(expr, spelling)),
    }
}

fn variable(expr: &Expr, spelling: Spelling) -> Result<Ident> {
    path(expr, spelling)?.get_ident().cloned().ok_or_else(|| value::wrong_type(expr, spelling))
}
