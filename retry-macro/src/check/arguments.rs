//! The rule for arguments: an attempt may read any. To change or consume one, name it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Error, Result};

use super::copies::changed_copy;
use super::refuse;
use crate::parse::bindings::{Binding, Kind};
use crate::parse::function::Function;
use crate::parse::invocation::Inline;
use crate::parse::keys::nearest;
use crate::parse::options::Options;
use crate::plan::{Argument, Role};
use crate::syntax::exprs::may_hold;
use crate::syntax::tokens::{mentions, self_in_format_string};

pub fn of_function(
    keys: &Options,
    function: &Function,
    bindings: Vec<Binding>,
) -> Result<Vec<Argument>> {
    let body = function.body.stream();
    named_ones_exist(keys, &bindings)?;
    named_once(keys)?;
    renamed_self(&keys.clone, &body)?;
    let argument = |binding: Binding| Argument {
        role: Role::of(&binding.local, keys),
        is_in_body: mentions(body.clone(), &binding.local),
        is_held_by_cancel: keys.cancel.iter().any(|cancel| may_hold(&cancel.value, &binding.local)),
        binding,
    };
    let arguments: Vec<_> = bindings.into_iter().map(argument).collect();
    changeable_ones_are_named(keys, &arguments)?;
    arguments.iter().try_for_each(|argument| kept_one_is_not_copied(argument, &body))?;
    Ok(arguments)
}

/// The compiler holds the body of `retrying!` to the rest of the rule.
pub fn of_inline(keys: &Options, body: &Inline) -> Result<()> {
    named_once(keys)?;
    renamed_self(&keys.clone, &body.code())?;
    renamed_self(&keys.keep, &body.code())
}

fn named_ones_exist(keys: &Options, bindings: &[Binding]) -> Result<()> {
    for name in keys.clone.iter().chain(&keys.keep) {
        let Some(binding) = bindings.iter().find(|binding| binding.local == *name) else {
            let known: Vec<_> = bindings.iter().map(|binding| binding.name.to_string()).collect();
            let advice = match nearest(&name.to_string(), known.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "name one of its parameters, or remove this".to_owned(),
            };
            return refuse(name, format!("the function has no argument `{name}`; {advice}"));
        };
        if binding.kind == Kind::MutRef && keys.clone.contains(name) {
            return refuse(
                name,
                format!(
                    "`{}` is a `&mut`, which cannot be cloned; take it by value, or move it to `keep`",
                    binding.name
                ),
            );
        }
    }
    match &keys.attempt {
        Some(name) if bindings.iter().any(|binding| binding.name == *name) => refuse(
            name,
            format!("`attempt = {name}` would hide the argument `{name}`; choose another name"),
        ),
        _ => Ok(()),
    }
}

fn named_once(keys: &Options) -> Result<()> {
    let named: Vec<_> = keys.clone.iter().chain(&keys.keep).collect();
    match named.iter().enumerate().find(|(index, name)| named[..*index].contains(name)) {
        Some((_, name)) => {
            refuse(name, format!("`{name}` is named twice; name it once, in `clone` or in `keep`"))
        }
        None => Ok(()),
    }
}

fn renamed_self(renamed: &[Ident], body: &TokenStream) -> Result<()> {
    let is_renamed = renamed.iter().any(|name| name == "self");
    match is_renamed.then(|| self_in_format_string(body.clone())).flatten() {
        Some(span) => Err(Error::new(
            span,
            "the attempt's own `self` cannot be named inside a format string; pass it as an argument: `\"{:?}\", self`",
        )),
        None => Ok(()),
    }
}

fn changeable_ones_are_named(keys: &Options, arguments: &[Argument]) -> Result<()> {
    let is_unnamed = |Argument { binding, role, is_in_body, is_held_by_cancel }: &&Argument| {
        *role == Role::Read
            && (*is_in_body || *is_held_by_cancel)
            && (binding.has_mut_ref || binding.mutability.is_some())
    };
    let Some(first) = arguments.iter().find(is_unnamed) else { return Ok(()) };
    let Binding { name, mutability, has_mut_ref, .. } = &first.binding;

    let to_keep = arguments.iter().filter(|other| {
        other.role == Role::Kept
            || other.binding.name == *name
            || is_unnamed(other) && other.binding.has_mut_ref
    });
    let to_keep: Vec<_> = to_keep.map(|argument| argument.binding.name.to_string()).collect();
    let keep = format!("`keep({})`", to_keep.join(", "));
    let add =
        if keys.keep.is_empty() { format!("add {keep} to") } else { format!("write {keep} in") };

    let mut lines = if !first.is_in_body {
        vec![format!("{add} `#[retry]`: `cancel` may change `{name}`")]
    } else if *has_mut_ref {
        vec![
            format!("{add} `#[retry]`: every attempt gets the same `&mut`"),
            "whatever a failed attempt took or added stays so for the next one".to_owned(),
            "clear a buffer only after the last step that can fail".to_owned(),
            "read a file or a stream before the retried call, not in it".to_owned(),
        ]
    } else {
        vec![
            format!("a failed attempt may leave `{name}` changed; say what the next one gets:"),
            format!("`clone({name})`: a fresh copy, for a batch that an attempt drains"),
            format!("{keep}: the changed value, for an offset or a connection"),
            "what an attempt read from a stream is gone either way: read it first".to_owned(),
        ]
    };
    if first.is_held_by_cancel {
        lines
            .push("a message that `cancel` receives is gone, even if the call succeeds".to_owned());
        lines.push("a token uses nothing up: `cancel = token.cancelled()`".to_owned());
    }
    if let (Some(limit), None) = (keys.dropping_limit(), &keys.on_timeout) {
        lines.push(format!("beside `{limit}`, `keep` needs `on_timeout = || …` as well"));
    }
    Err(Error::new_spanned(quote!(#mutability #name), lines.join("\n")))
}

fn kept_one_is_not_copied(argument: &Argument, body: &TokenStream) -> Result<()> {
    let Binding { name, local, kind, .. } = &argument.binding;
    let may_be_copy = argument.role == Role::Kept && *kind != Kind::MutRef;
    match may_be_copy.then(|| changed_copy(body.clone(), local)).flatten() {
        Some(span) => Err(Error::new(
            span,
            format!(
                "`{name}` is kept, but a `move` block or closure here would change a copy of it\n\
                 if another attribute has wrapped the body, put `#[retry]` first\n\
                 otherwise remove `move`, or give the copy a name of its own"
            ),
        )),
        None => Ok(()),
    }
}
