//! What can be told from how an expression is written.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::{Expr, ExprPath, UnOp};

use super::tokens::mentions;

/// The last two segments of the path that `expr` calls. A lone name has an empty owner.
pub fn callee(expr: &Expr) -> Option<(String, String)> {
    let Expr::Call(call) = expr else { return None };
    let Expr::Path(path) = &*call.func else { return None };
    let mut names = path.path.segments.iter().rev().map(|segment| segment.ident.to_string());
    let name = names.next()?;
    Some((names.next().unwrap_or_default(), name))
}

/// Looks through `&` and parentheses.
pub fn referent(expr: &Expr) -> &Expr {
    match expr {
        Expr::Reference(inner) => referent(&inner.expr),
        Expr::Paren(inner) => referent(&inner.expr),
        _ => expr,
    }
}

/// A `const`, a `static` or a variant, by the convention for their names.
pub fn is_item(path: &ExprPath) -> bool {
    let last = path.path.segments.last();
    last.is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase))
}

/// Whether `expr` gives the same value whenever it is evaluated, with no effect and no panic.
pub fn is_constant(expr: &Expr) -> bool {
    match referent(expr) {
        Expr::Lit(_) => true,
        Expr::Path(path) => is_item(path),
        expr @ Expr::Call(call) => match callee(expr).as_ref().map(|(a, b)| (&**a, &**b)) {
            Some((_, "Some") | ("Duration", "from_secs" | "from_millis" | "from_micros")) => {
                call.args.iter().all(is_constant)
            }
            _ => false,
        },
        _ => false,
    }
}

/// The variable of which `expr` is the whole or a field.
pub fn variable_of_place(expr: &Expr) -> Option<&Ident> {
    match referent(expr) {
        Expr::Path(path) => path.path.get_ident(),
        Expr::Field(field) => variable_of_place(&field.base),
        _ => None,
    }
}

/// Each expression that the value of `expr` may be, hold or borrow from, `expr` first.
pub fn sources(expr: &Expr) -> Vec<&Expr> {
    let parts = match expr {
        Expr::Reference(inner) => vec![&*inner.expr],
        Expr::Paren(inner) => vec![&*inner.expr],
        Expr::Unary(inner) if matches!(inner.op, UnOp::Deref(_)) => vec![&*inner.expr],
        Expr::Field(field) => vec![&*field.base],
        Expr::Index(index) => vec![&*index.expr],
        Expr::MethodCall(call) if call.method == "then_some" => call.args.iter().collect(),
        Expr::MethodCall(call) => vec![&*call.receiver],
        Expr::Call(call)
            if callee(expr).is_some_and(|(_, name)| name == "Some" || name == "new") =>
        {
            call.args.iter().collect()
        }
        _ => Vec::new(),
    };
    [expr].into_iter().chain(parts.into_iter().flat_map(sources)).collect()
}

/// Whether the value of `expr` may go on borrowing `name`. A clone of it, or of a part, does not.
pub fn may_hold(expr: &Expr, name: &Ident) -> bool {
    match expr {
        Expr::MethodCall(call) if call.method == "clone" => false,
        Expr::MethodCall(call) => {
            call.args.iter().chain([&*call.receiver]).any(|part| may_hold(part, name))
        }
        Expr::Call(call) => call.args.iter().chain([&*call.func]).any(|part| may_hold(part, name)),
        _ => mentions(expr.to_token_stream(), name),
    }
}
