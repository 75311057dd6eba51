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
/// The function returns `Result` or `Option`, where `None` is a failure with the error `()`. Its
/// signature stays the same, and the caller gets the last attempt's own error.
///
/// **The whole body runs again, and nothing is undone, so it must be safe to repeat.** A panic is not
/// retried. Dropping the future stops everything.
///
/// # Keys
///
/// | key | meaning | default |
/// |---|---|---|
/// | **Schedule** | | |
/// | `tries` | Attempts in all, the first included, or `"unlimited"`. | 3 |
/// | `backoff` | Waits as multiples of the base: `"fixed"` 1, 1, 1; `"linear"` 1, 2, 3; `"exp"` 1, 2, 4; `"fib"` 1, 1, 2, 3, 5. Or a `Backoff`, which can hold a function. | `"exp"` |
/// | `base_ms` | The first wait. | 100 |
/// | `factor` | The growth of `"exp"`, such as `1.5`. | 2 |
/// | `max_wait_ms` | The longest wait, jitter included. A server that asks for more ends the call, unless the tries are unlimited. | 100 × base, at least 60 s |
/// | `jitter` | The range for a wait *d*: `"spread"` *d* to 1.5 *d*; `"full"` 0 to *d*; `"equal"` *d*/2 to *d*; `"decorrelated"` base to 3 × the previous wait; `"none"`. Or a `Jitter`. | `"spread"`; `"none"` with `"fixed"` |
/// | `jitter_ms` | In place of `jitter`: adds 0 to this many whole milliseconds. | |
/// | `max_elapsed_ms` | Starts no wait that would end later than this after the call began. Never interrupts. | none |
/// | `reset_after_ms` | An attempt that ran this long before it failed counts as the first, so the tries and the backoff start afresh. Keep it above any `timeout`, or a hung attempt counts as healthy. | none |
/// | `policy` | A `Policy` with any of the above. Keys beside it override it. | |
/// | **What to retry** | | |
/// | `when` | `\|error\| …` or a function of `&E`, such as `transient`. Gives a `bool`, or `Verdict::Stop`, `Verdict::Retry` or `Verdict::After(duration)` for a server's hint. | every error |
/// | `when_ok` | The same for `&T`: retries a value too, and returns the last one. Needs `when`. The hooks then get the whole `Result` in place of the error. | |
/// | **When to stop** | | |
/// | `timeout_ms` | Drops an attempt that runs longer. It fails with `E::from(TimedOut)`, which `when` judges. | none |
/// | `deadline_ms` | `max_elapsed_ms` that also drops a running attempt or `on_retry`, with `E::from(TimedOut)`. Retried functions inside start no wait past it. | none |
/// | `cancel` | A future, such as `token.cancelled()`. Once it is ready, no wait starts or goes on, and the last error is returned. Never interrupts an attempt. | |
/// | `budget` | A `&Budget` shared between calls. Each retry takes a token. | |
/// | `share_tries` | A flag. Retries of the functions that this one awaits count against its `tries` too, unless theirs are unlimited. | |
/// | **Hooks** | | |
/// | `on_retry` | `\|error, retry\| …`, plain or `async`, before each wait. Gets `&E` and a `RetryInfo` (`attempt`, `wait`). Gives `()`, or a `Result<(), E>` whose error ends the call. | |
/// | `give_up` | `\|error, info\| …`, plain or `async`, when the call is about to fail for any reason. Gets `E` and a `GiveUpInfo` (`attempts`, `reason`). Gives the function's result. | |
/// | `attempt = n` | Binds `n: u32`, from 1, in the body and in `when`. | |
/// | `log_error` | A flag. Adds the error's text to the log events. | |
/// | **Arguments** | | |
/// | `clone(a, b)` | Each attempt owns a fresh clone of these. | |
/// | `keep(a, self)` | One value serves all attempts, with the changes that they make. | |
/// | **Platform** | | |
/// | `blocking` | A flag, required on a function that is not async: the thread sleeps. Rules out `timeout`, `deadline`, `cancel` and async hooks. | |
/// | `timer` | A `Timer`, for another executor or `no_std`. | tokio's |
/// | `crate = path` | The path of a renamed or re-exported `retry-core`. | `::retry_core` |
///
/// # Values
///
/// - Each `_ms` key but `jitter_ms` has a twin without the suffix that takes a `Duration`. Those of
///   `max_elapsed`, `reset_after`, `timeout` and `deadline` also take an `Option<Duration>`.
/// - A value is any expression, and may use constants, the arguments and `self`. Schedule values,
///   time limits and `cancel` are evaluated once, before the first attempt. Predicates, hooks,
///   `budget` and `timer` are evaluated at each use, so they may borrow `self`, mutably too.
/// - A senseless literal is a compile error. At run time, 0 tries is 1, a factor below 1 is 1,
///   `max_wait` wins over `base`, and a zero `timeout` or `reset_after` is none.
/// - No wait follows the last attempt. A zero wait yields once and sets no timer.
///
/// # Arguments
///
/// | argument | each attempt gets |
/// |---|---|
/// | `&T`, `&mut T`, `&self`, `&mut self` | a reborrow; changes made through `&mut` stay |
/// | owned, not `mut` | a loan: it may read the value, but not consume or change it |
/// | a `mut` binding | what you choose: name it in `clone` or `keep` |
///
/// Clone a batch that an attempt drains, or the next one would send it empty. Keep a resume offset, or
/// it would rewind while the output does not.
///
/// **A timeout or deadline drops the attempt at an `.await`**, halfway through whatever it was doing.
/// With `timeout`, each `&mut` argument must be in `keep`, as your word that the next attempt can go on
/// from there. A connection dropped mid-reply cannot: replace it in `on_retry`.
#[proc_macro_attribute]
pub fn retry(
    args: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let (args, item) = (TokenStream::from(args), TokenStream::from(item));
    let expanded = expand_attribute(args.clone(), item.clone());
    expanded.unwrap_or_else(|error| print::refusal(error, args, item)).into()
}

/// Retries an expression in place.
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
