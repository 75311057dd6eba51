//! A function or a body that cannot be retried as it is written.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, Result, Type};

use super::refuse;
use crate::parse::function::Function;
use crate::parse::invocation::Inline;
use crate::parse::options::Options;
use crate::syntax::tokens::{has_name, is_ident};
use crate::syntax::types::{is_option_of_result, may_be_outcome};

const WOULD_BLOCK: &str =
    "`blocking` would put the executor's thread to sleep; remove it, or remove `async`";

pub fn of_function(keys: &Options, function: &Function) -> Result<()> {
    let body = function.body.stream();
    let track_caller = function.attrs.iter().find(|attr| attr.path().is_ident("track_caller"));
    if is_cache_lookup(&body) {
        return Err(Error::new(
            proc_macro2::Span::call_site(),
            "`#[cached]` has copied this attribute, so the tries would multiply; put `#[retry]` first",
        ));
    }
    match (function.is_async, &keys.blocking, track_caller) {
        (true, Some(blocking), _) => refuse(blocking, WOULD_BLOCK),
        (false, None, _) => Err(Error::new(function.sig.fn_token.span, not_async(function, body))),
        (false, Some(_), Some(track_caller)) => Err(Error::new_spanned(
            track_caller,
            "the body runs in a closure, which cannot see the caller; remove `#[retry]`, \
             read `Location::caller()` first, and put the rest in `retrying!(blocking, { … })`",
        )),
        _ => Ok(()),
    }
}

/// `#[cached]` puts the attributes below it both on the real body and on the lookup around that.
fn is_cache_lookup(body: &TokenStream) -> bool {
    has_name(body.clone(), &|name| name.ends_with("_no_cache"))
        && has_name(body.clone(), &|name| name.starts_with("__cached") || name == "cache_set")
}

fn not_async(function: &Function, body: TokenStream) -> &'static str {
    let output = function.sig.output.to_token_stream();
    if has_name(body.clone(), &|name| name == "block_on") {
        "this function is not async; if `#[tokio::main]` or `#[tokio::test]` made it so, put `#[retry]` first, and else add `blocking`"
    } else if has_name(output.clone(), &|name| name.ends_with("Stream")) {
        "`#[retry]` cannot run a stream again; to reopen one where it broke, use `retry_core::stream::resume`"
    } else if has_name(output, &|name| name.ends_with("Future"))
        || has_name(body, &|name| name == "async")
    {
        "`#[retry]` needs the whole body to be one `async move` block; remove it, and put `retrying!(…, async { … }).await` inside the future"
    } else {
        "this function is not async; make it an `async fn`, or add `blocking` to wait by putting the thread to sleep"
    }
}

pub fn output<'f>(keys: &Options, function: &'f Function) -> Result<&'f Type> {
    let message =
        "a retried function must return `Result` or `Option`, so that an attempt can fail";
    match &function.output {
        Some(output) if is_option_of_result(output) && keys.when_ok.is_none() => {
            Err(Error::new_spanned(
                output,
                "`Some(Err(_))` would count as a success and not be retried; return `Result<Option<T>, E>` (see `transpose`), or judge it in `when_ok`",
            ))
        }
        Some(output) if may_be_outcome(output) => Ok(output),
        Some(output) => Err(Error::new_spanned(output, message)),
        None => refuse(&function.sig.ident, message),
    }
}

pub fn of_inline(keys: &Options, body: &Inline) -> Result<()> {
    match (body, &keys.blocking) {
        (Inline::Async(..), Some(blocking)) => refuse(blocking, WOULD_BLOCK),
        (Inline::Block(block), None) => Err(Error::new(
            block.span_open(),
            "put `async` before this block, or add `blocking` to wait by putting the thread to sleep",
        )),
        (Inline::Expr(tokens), None) => {
            match tokens.clone().into_iter().find(|token| is_ident(token, "await")) {
                Some(token) => Err(Error::new(
                    token.span(),
                    "the body must be a future, not its result; wrap it in `async { … }`",
                )),
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}
