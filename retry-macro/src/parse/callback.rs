//! Parses predicates and hooks, and refuses a closure of the wrong shape.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Expr, ExprClosure, Pat, Result, ReturnType, Stmt, Token, Type};

use super::keys::Spelling;
use super::value::not_a_literal;

/// `on_retry` or `give_up`.
pub enum Hook {
    /// A closure or a function.
    Plain(Expr),
    Async(Box<AsyncHook>),
}

/// `async |failure, info| -> output { body }`
pub struct AsyncHook {
    pub failure: Pat,
    pub info: Pat,
    pub output: Option<Type>,
    pub body: Expr,
}

impl Hook {
    pub fn of(expr: Expr, spelling: Spelling) -> Result<Self> {
        let expr = borrowing(expr);
        let Expr::Closure(closure) = &expr else {
            return not_a_literal(expr, spelling).map(Self::Plain);
        };
        let [failure, info] = parameters(closure, spelling)?;
        if let Some(token) = async_tail(&closure.body) {
            return Err(Error::new(
                token.span,
                "this future would go unawaited; put `async` before the closure instead: `async |…| { … }`",
            ));
        }
        if closure.asyncness.is_none() {
            return Ok(Self::Plain(expr));
        }
        let output = match &closure.output {
            ReturnType::Type(_, declared) => Some((**declared).clone()),
            ReturnType::Default => None,
        };
        Ok(Self::Async(AsyncHook { failure, info, output, body: (*closure.body).clone() }.into()))
    }

    /// The code that may name the function's arguments.
    pub fn code(&self) -> TokenStream {
        match self {
            Self::Plain(callee) => callee.to_token_stream(),
            Self::Async(hook) => hook.body.to_token_stream(),
        }
    }
}

/// A callback of `N` parameters that cannot await. `instead` says where to.
pub fn plain<const N: usize>(expr: Expr, spelling: Spelling, instead: &str) -> Result<Expr> {
    let expr = borrowing(expr);
    let Expr::Closure(closure) = &expr else { return not_a_literal(expr, spelling) };
    parameters::<N>(closure, spelling)?;
    match closure.asyncness.or(async_tail(&closure.body)) {
        None => Ok(expr),
        Some(token) => Err(Error::new(
            token.span,
            format!(
                "`{}` cannot await; write it as {}, and await in {instead}",
                spelling.name,
                spelling.example()
            ),
        )),
    }
}

/// A closure is made anew for each use, so under `move` it would change a copy and forget it.
fn borrowing(mut callback: Expr) -> Expr {
    if let Expr::Closure(closure) = &mut callback {
        closure.capture = None;
    }
    callback
}

fn parameters<const N: usize>(closure: &ExprClosure, spelling: Spelling) -> Result<[Pat; N]> {
    let ExprClosure { inputs, inputs_begin, inputs_end, .. } = closure;
    Vec::from_iter(inputs.iter().cloned()).try_into().map_err(|_| {
        Error::new_spanned(
            quote!(#inputs_begin #inputs_end),
            format!(
                "wrong number of parameters for `{}`; write it as {}",
                spelling.name,
                spelling.example()
            ),
        )
    })
}

/// The keyword of the async block that `body` ends with.
fn async_tail(body: &Expr) -> Option<Token![async]> {
    match body {
        Expr::Async(block) => Some(block.async_token),
        Expr::Block(block) => match block.block.stmts.last()? {
            Stmt::Expr(tail, None) => async_tail(tail),
            _ => None,
        },
        _ => None,
    }
}
