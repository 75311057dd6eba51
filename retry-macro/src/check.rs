//! Refuses keys that do not fit each other or the function. Each message names the way out.

use proc_macro2::Ident;
use syn::{Error, Expr, ExprClosure, Result, Stmt};

use crate::bindings::{Binding, Kind};
use crate::function::Function;
use crate::keys::{Key, nearest};
use crate::options::{Options, Setting};
use crate::tokens::{calls, self_in_format_string};
use crate::types::may_be_outcome;
use crate::value::{Value, Word, words};

pub fn check(options: &Options, function: &Function, bindings: &[Binding]) -> Result<()> {
    asyncness(options, function)?;
    output(function)?;
    schedule(options)?;
    unquoted_words(options, bindings)?;
    closures(options)?;
    budget(options)?;
    named_arguments(options, bindings)?;
    cloned_self(options, function)?;
    unnamed_arguments(options, bindings)
}

fn refuse(name: &Ident, message: impl std::fmt::Display) -> Result<()> {
    Err(Error::new(name.span(), message))
}

fn asyncness(options: &Options, function: &Function) -> Result<()> {
    match (function.is_async, options.get(Key::Blocking)) {
        (true, None) => Ok(()),
        (true, Some(blocking)) => refuse(
            &blocking.name,
            "`blocking` would put the executor's thread to sleep; remove it, or remove `async`",
        ),
        (false, None) => Err(Error::new(
            function.sig.fn_token.span,
            "this function is not async; make it an `async fn`, or add `blocking` to wait by putting the thread to sleep",
        )),
        (false, Some(_)) => options.0.iter().try_for_each(fits_blocking),
    }
}

fn fits_blocking(Setting { name, spelling, value }: &Setting) -> Result<()> {
    let (need, instead) = match (spelling.key, value) {
        (Key::Timeout, _) => ("interrupt an attempt", "set a timeout on the I/O itself"),
        (Key::Deadline, _) => ("interrupt an attempt", "use `max_elapsed_ms`"),
        (Key::Cancel, _) => ("await a future", "check a flag in `when`"),
        (Key::OnRetry | Key::GiveUp, Value::Expr(hook))
            if matches!(**hook, Expr::Closure(ExprClosure { asyncness: Some(_), .. })) =>
        {
            ("await an async hook", "use a plain closure")
        }
        _ => return Ok(()),
    };
    refuse(
        name,
        format!(
            "a `blocking` function cannot {need}, as `{name}` must; {instead}, or make the function async"
        ),
    )
}

fn output(function: &Function) -> Result<()> {
    let message =
        "a retried function must return `Result` or `Option`, so that an attempt can fail";
    match &function.output {
        Some(output) if may_be_outcome(output) => Ok(()),
        Some(output) => Err(Error::new_spanned(output, message)),
        None => refuse(&function.sig.ident, message),
    }
}

fn schedule(options: &Options) -> Result<()> {
    match (options.value(Key::Base), options.value(Key::MaxWait)) {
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
    match (options.get(Key::Factor), options.value(Key::Backoff)) {
        (Some(factor), Some(Value::Word(backoff))) if *backoff != Word::Exp => refuse(
            &factor.name,
            "`factor` is the growth of `backoff = \"exp\"`; use that backoff, or remove `factor`",
        ),
        _ => Ok(()),
    }
}

fn unquoted_words(options: &Options, bindings: &[Binding]) -> Result<()> {
    for key in [Key::Backoff, Key::Jitter] {
        let Some(Expr::Path(path)) = options.expr(key) else { continue };
        let Some(name) = path.path.get_ident() else { continue };
        let is_argument = bindings.iter().any(|binding| binding.name == *name);
        if !is_argument && words(key).iter().any(|(word, _)| name == word) {
            return refuse(name, format!("put the name in quotes: `\"{name}\"`"));
        }
    }
    Ok(())
}

fn closures(options: &Options) -> Result<()> {
    if let (Some(when_ok), None) = (options.get(Key::WhenOk), options.get(Key::When)) {
        return refuse(
            &when_ok.name,
            "`when_ok` needs `when` beside it to judge the errors: `when = |_| true` retries them all, `when = |_| false` none",
        );
    }
    for Setting { name, spelling, value } in &options.0 {
        let Value::Expr(expr) = value else { continue };
        let Expr::Closure(closure) = &**expr else { continue };
        let (is_hook, parameters) = match spelling.key {
            Key::When | Key::WhenOk => (false, 1),
            Key::OnRetry | Key::GiveUp => (true, 2),
            _ => continue,
        };
        let example = spelling.example();
        if closure.inputs.len() != parameters {
            let ExprClosure { inputs_begin, inputs_end, .. } = closure;
            return Err(Error::new_spanned(
                quote::quote!(#inputs_begin #inputs_end),
                format!("wrong number of parameters for `{name}`; write it as {example}"),
            ));
        }
        let unawaited = async_tail(&closure.body);
        if let (false, Some(token)) = (is_hook, closure.asyncness.or(unawaited)) {
            return Err(Error::new(
                token.span,
                format!("`{name}` cannot await; write it as {example}, and await in `on_retry`"),
            ));
        }
        if let Some(token) = unawaited {
            return Err(Error::new(
                token.span,
                "this future would go unawaited; put `async` before the closure instead: `async |…| { … }`",
            ));
        }
    }
    Ok(())
}

/// The keyword of the async block that `body` ends with.
fn async_tail(body: &Expr) -> Option<syn::Token![async]> {
    match body {
        Expr::Async(block) => Some(block.async_token),
        Expr::Block(block) => match block.block.stmts.last()? {
            Stmt::Expr(tail, None) => async_tail(tail),
            _ => None,
        },
        _ => None,
    }
}

fn budget(options: &Options) -> Result<()> {
    let Some(mut budget) = options.expr(Key::Budget) else { return Ok(()) };
    if let Expr::Reference(reference) = budget {
        budget = &reference.expr;
    }
    if calls(budget, |owner, name| owner == "Budget" && name == "new") {
        return Err(Error::new_spanned(
            budget,
            "this would be a new, full budget at each use; keep it in a `static` or a field, and write `budget = &BUDGET`",
        ));
    }
    Ok(())
}

fn named_arguments(options: &Options, bindings: &[Binding]) -> Result<()> {
    let named: Vec<_> = options.names(Key::Clone).iter().chain(options.names(Key::Keep)).collect();
    for (index, name) in named.iter().enumerate() {
        let Some(binding) = bindings.iter().find(|binding| binding.name == **name) else {
            let known: Vec<_> = bindings.iter().map(|binding| binding.name.to_string()).collect();
            let advice = match nearest(&name.to_string(), known.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "name one of its parameters, or remove this".to_owned(),
            };
            return refuse(name, format!("the function has no argument `{name}`; {advice}"));
        };
        if named[..index].contains(name) {
            return refuse(
                name,
                format!("`{name}` is named twice; name it once, in `clone` or in `keep`"),
            );
        }
        if binding.kind == Kind::MutRef && options.names(Key::Clone).contains(name) {
            return refuse(
                name,
                format!(
                    "`{name}` is a `&mut`, which cannot be cloned; take it by value, or remove it from `clone` to lend it"
                ),
            );
        }
    }
    match options.names(Key::Attempt) {
        [name] if bindings.iter().any(|binding| binding.name == *name) => refuse(
            name,
            format!("`attempt = {name}` would hide the argument `{name}`; choose another name"),
        ),
        _ => Ok(()),
    }
}

fn cloned_self(options: &Options, function: &Function) -> Result<()> {
    let is_cloned = options.names(Key::Clone).iter().any(|name| name == "self");
    match is_cloned.then(|| self_in_format_string(function.body.stream())).flatten() {
        Some(span) => Err(Error::new(
            span,
            "under `clone(self)` this would print the original, not the clone; pass it as an argument: `\"{:?}\", self`",
        )),
        None => Ok(()),
    }
}

fn unnamed_arguments(options: &Options, bindings: &[Binding]) -> Result<()> {
    for Binding { name, mutability, has_mut_ref, .. } in bindings {
        if options.names(Key::Keep).contains(name) || options.names(Key::Clone).contains(name) {
            continue;
        }
        if let Some(mutability) = mutability {
            return Err(Error::new_spanned(
                quote::quote!(#mutability #name),
                format!(
                    "a failed attempt may leave `{name}` changed; say what the next one gets:\n\
                     `clone({name})`: a fresh copy, right for a batch that an attempt drains\n\
                     `keep({name})`: the changed value, right for a resume offset or a connection\n\
                     what an attempt read from a stream is gone either way: read first, then retry a function that takes the data"
                ),
            ));
        }
        if let (true, Some(timeout)) = (has_mut_ref, options.get(Key::Timeout)) {
            return refuse(
                name,
                format!(
                    "`{}` can drop an attempt halfway through its use of `{name}`, and a connection dropped mid-reply hands that reply to the next request; \
                     add `keep({name})` if the next attempt can go on from any await, or once `on_retry` reconnects",
                    timeout.name
                ),
            );
        }
    }
    Ok(())
}
