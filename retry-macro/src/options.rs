//! Parses the attribute's arguments.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Result, Token};

use crate::keys::{self, Key, Spelling};
use crate::value::Value;

/// The settings in the order written, which is the order of evaluation.
pub struct Options(pub Vec<Setting>);

pub struct Setting {
    pub name: Ident,
    pub spelling: Spelling,
    pub value: Value,
}

impl Options {
    pub fn get(&self, key: Key) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.spelling.key == key)
    }

    pub fn has(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    pub fn value(&self, key: Key) -> Option<&Value> {
        self.get(key).map(|setting| &setting.value)
    }

    pub fn expr(&self, key: Key) -> Option<&Expr> {
        match self.value(key)? {
            Value::Expr(expr) => Some(expr),
            _ => None,
        }
    }

    /// The names given to `clone`, `keep` or `attempt`.
    pub fn names(&self, key: Key) -> &[Ident] {
        match self.value(key) {
            Some(Value::Names(names)) => names,
            _ => &[],
        }
    }
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut options = Self(Vec::new());
        while !input.is_empty() {
            let name = input.call(Ident::parse_any).map_err(|error| {
                Error::new(error.span(), "expected a key, as in `#[retry(tries = 3)]`")
            })?;
            let text = name.to_string();
            let spelling = keys::find(&text).ok_or_else(|| {
                Error::new(
                    name.span(),
                    format!("unknown key `{text}`; {}", keys::advice_for_unknown(&text)),
                )
            })?;
            if let Some(Setting { name: earlier, .. }) = options.get(spelling.key) {
                let message = if *earlier == name {
                    format!("`{name}` is given twice; write it once")
                } else {
                    format!("`{name}` conflicts with `{earlier}`; keep one of them")
                };
                return Err(Error::new(name.span(), message));
            }
            let value = Value::parse(input, &name, spelling)?;
            if !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                return Err(input
                    .error(format!("expected `,` after the value, as in {}", spelling.example())));
            }
            options.0.push(Setting { name, spelling, value });
        }
        Ok(options)
    }
}
