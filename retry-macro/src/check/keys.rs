//! Keys that do not fit each other.

use quote::ToTokens;
use syn::{Error, Expr, Result};

use super::refuse;
use crate::parse::bindings::Binding;
use crate::parse::callback::Hook;
use crate::parse::keys::{Field, Sharer};
use crate::parse::options::{Keyed, Options, Setting};
use crate::parse::value::{EXP, Value, variant_named};
use crate::syntax::exprs::{callee, referent, sources};
use crate::syntax::tokens::mentions;

pub fn together(keys: &Options) -> Result<()> {
    if keys.blocking.is_some() {
        blocking(keys)?;
    }
    schedule(keys)?;
    companions(keys)?;
    keys.shared.iter().try_for_each(|(_, keyed)| lasting(keyed))
}

fn blocking(keys: &Options) -> Result<()> {
    let limit = |field| keys.setting(field).map(|setting| &setting.key);
    let hooks = [&keys.on_retry, &keys.give_up].into_iter().flatten();
    let async_hook = hooks.into_iter().find(|hook| matches!(hook.value, Hook::Async(_)));
    let misfits = [
        (limit(Field::Timeout), "interrupt an attempt", "set a timeout on the I/O itself"),
        (limit(Field::Deadline), "interrupt an attempt", "use `max_elapsed_ms`"),
        (
            keys.cancel.as_ref().map(|cancel| &cancel.key),
            "await a future",
            "check a flag in `when`",
        ),
        (async_hook.map(|hook| &hook.key), "await an async hook", "use a plain closure"),
        (keys.sharing(Sharer::Hedge).map(|hedge| &hedge.key), "race two attempts", "remove it"),
    ];
    misfits.into_iter().try_for_each(|(key, need, instead)| match key {
        Some(key) => refuse(
            key,
            format!(
                "a `blocking` function cannot {need}, as `{key}` must; {instead}, or make the function async"
            ),
        ),
        None => Ok(()),
    })
}

fn schedule(keys: &Options) -> Result<()> {
    let value = |field| keys.setting(field).map(|setting| &setting.value);
    match (value(Field::Base), value(Field::MaxWait)) {
        (Some(Value::Whole(base, span)), Some(Value::Whole(max_wait, _))) if base > max_wait => {
            return Err(Error::new(
                *span,
                format!(
                    "`base_ms` is over `max_wait_ms = {max_wait}`; lower it, or raise `max_wait_ms`"
                ),
            ));
        }
        _ => {}
    }
    match (keys.setting(Field::Factor), value(Field::Backoff)) {
        (Some(factor), Some(Value::Backoff(backoff))) if *backoff != EXP => refuse(
            &factor.key,
            "`factor` is the growth of `backoff = \"exp\"`; use that backoff, or remove `factor`",
        ),
        _ => Ok(()),
    }
}

/// Keys that need another, or rule one out.
fn companions(keys: &Options) -> Result<()> {
    if let (Some(when_ok), None) = (&keys.when_ok, &keys.when) {
        return refuse(
            &when_ok.key,
            "`when_ok` needs `when` beside it to judge the errors: `when = |_| true` retries them all, `when = |_| false` none",
        );
    }
    if let (Some(gate), None) = (keys.gate(), &keys.when) {
        return refuse(
            gate,
            format!(
                "`{gate}` learns from verdicts, so it needs `when` to tell the server's trouble from bad input; add `when = transient`"
            ),
        );
    }
    if let (Some(on_timeout), None) = (&keys.on_timeout, keys.dropping_limit()) {
        return refuse(
            &on_timeout.key,
            "`on_timeout` would never run; add `timeout_ms` or `deadline_ms`, or remove it",
        );
    }
    if let (Some(kept), Some(_)) = (keys.keep.first(), keys.sharing(Sharer::Hedge)) {
        return refuse(
            kept,
            "`hedge` runs two attempts at once, which cannot both change this; take it by `&` or `clone` it, or remove `hedge`",
        );
    }
    let progress = keys.progress.as_ref().map(|progress| progress.value.to_token_stream());
    match progress.and_then(|code| keys.clone.iter().find(|name| mentions(code.clone(), name))) {
        Some(cloned) => refuse(
            cloned,
            "`progress` reads this, but each attempt changes only its own clone; move it to `keep`",
        ),
        None => Ok(()),
    }
}

/// The type checker refuses the other ways to make one in place.
fn lasting(Keyed { key, value }: &Keyed<Expr>) -> Result<()> {
    let is_constructor =
        |expr| callee(expr).is_some_and(|(owner, _)| owner.eq_ignore_ascii_case(&key.to_string()));
    if !sources(value).into_iter().any(is_constructor) {
        return Ok(());
    }
    Err(Error::new_spanned(
        referent(value),
        format!(
            "this would be a new {key} at each use; keep it in a `static` or a field, and write `{key} = &{}`",
            key.to_string().to_uppercase()
        ),
    ))
}

pub fn repair_after_a_drop(keys: &Options) -> Result<()> {
    match (keys.dropping_limit(), keys.keep.is_empty(), &keys.on_timeout) {
        (Some(limit), false, None) => refuse(
            limit,
            format!(
                "add `on_timeout = || …`: `{limit}` can drop an attempt halfway\n\
                 a kept connection that was dropped mid-reply answers the next request\n\
                 repair what is kept, as in `|| self.conn = None`, or write `|| ()`"
            ),
        ),
        _ => Ok(()),
    }
}

pub fn quoted_words(keys: &Options, bindings: &[Binding]) -> Result<()> {
    for Setting { spelling, value, .. } in &keys.schedule {
        let Value::Expr(expr) = value else { continue };
        let Expr::Path(path) = &**expr else { continue };
        let Some(name) = path.path.get_ident() else { continue };
        let is_argument = bindings.iter().any(|binding| binding.name == *name);
        if !is_argument && variant_named(spelling.key, &name.to_string()).is_some() {
            return refuse(name, format!("put the name in quotes: `\"{name}\"`"));
        }
    }
    Ok(())
}
