//! The `#[retry]` attribute and `retrying!`. Depend on `retry-core`, which re-exports them.

mod check;
mod derive;
#[cfg(test)]
mod fuzz;
mod parse;
mod plan;
mod print;
mod syntax;

use proc_macro2::TokenStream;

use crate::parse::bindings;
use crate::parse::function::Function;
use crate::syntax::tokens::rename_self;

/// Runs a function again when it fails.
///
/// ```rust
/// use retry_core::retry;
///
/// #[retry(tries = 4, backoff = "exp", base_ms = 3)]
/// async fn connect(address: &str) -> std::io::Result<tokio::net::TcpStream> {
///     tokio::net::TcpStream::connect(address).await
/// }
/// ```
///
/// The function returns `Result` or `Option`. Its signature stays the same, and the caller gets the
/// last attempt's own error. **The whole body runs again, so it must be safe to repeat.**
///
/// - `tries`: attempts in all, or `"unlimited"`. The default is 3.
/// - `base_ms`: the first wait, which doubles. The default is 100.
/// - `when`: which errors to retry, as `|error| -> bool` or `transient`. The default is all.
/// - `timeout_ms`, `deadline_ms`: drop an attempt, or end the call, that runs too long.
/// - `keep(x)`, `clone(x)`: let the body change an argument, for good or for one attempt.
/// - `blocking`: for a function that is not async.
///
/// `retry_core::manual::keys` has every key.
#[proc_macro_attribute]
pub fn retry(
    args: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let (args, item) = (TokenStream::from(args), TokenStream::from(item));
    let expanded = expand_attribute(args.clone(), item.clone());
    expanded.unwrap_or_else(|error| print::refusal(error, args, item)).into()
}

/// Retries an expression in place, with any of the keys of `#[retry]`.
///
/// ```rust
/// use retry_core::{retrying, transient};
/// use tokio::net::TcpStream;
///
/// async fn connect(address: &str) -> std::io::Result<TcpStream> {
///     retrying!(tries = 4, when = transient, async { TcpStream::connect(address).await }).await
/// }
/// ```
///
/// The body is `async { … }` or an expression that makes a future. With `blocking` it is a block or an expression,
/// and the macro gives the result. `?` and `return` leave only the attempt.
///
/// It borrows the variables that it names, and can change only those in `keep(…)`, which arrive as
/// `&mut`, or in `clone(…)`. To spawn the call, write `async move { retrying!(…).await }`.
#[proc_macro]
pub fn retrying(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_inline(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand_attribute(mut args: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let function = Function::parse(item)?;
    let bindings = bindings::of(&function);
    // async-trait renames `self` in the body, but not in this attribute.
    if let Some(receiver) = bindings.iter().find(|binding| binding.name != binding.local) {
        args = rename_self(args, &receiver.local);
    }
    let plan = check::function(syn::parse2(args)?, &function, bindings)?;
    Ok(print::function(&plan, function))
}

fn expand_inline(input: TokenStream) -> syn::Result<TokenStream> {
    Ok(print::invocation(&check::invocation(syn::parse2(input)?)?))
}

#[proc_macro_derive(Transient, attributes(transient, permanent, source))]
pub fn derive_transient(item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive::transient(&syn::parse_macro_input!(item)).into()
}
