//! Parses the value of one key, and refuses a literal that makes no sense for it.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, ExprLit, ExprParen, ExprUnary, Lit, LitStr, Result, Token, UnOp, token};

use super::keys::{Field, Key, Spelling, Unit, nearest};

/// The value of a [`Field`].
pub enum Value {
    Whole(u64, Span),
    Factor(f64),
    Unlimited,
    Backoff(Variant),
    Jitter(Variant),
    Expr(Box<Expr>),
}

/// A variant of one of the core's enums.
#[derive(Clone, Copy, PartialEq)]
pub struct Variant(pub &'static str);

pub const EXP: Variant = Variant("Exp");
pub const DECORRELATED: Variant = Variant("Decorrelated");

/// The spellings of each variant, as in config files. Messages show the first.
type Words = &'static [(&'static [&'static str], Variant)];

const BACKOFFS: Words = &[
    (&["fixed", "constant"], Variant("Fixed")),
    (&["linear"], Variant("Linear")),
    (&["exp", "exponential"], EXP),
    (&["fib", "fibonacci"], Variant("Fib")),
];

const JITTERS: Words = &[
    (&["spread"], Variant("Spread")),
    (&["full"], Variant("Full")),
    (&["equal"], Variant("Equal")),
    (&["decorrelated"], DECORRELATED),
    (&["none"], Variant("None")),
];

const LEVELS: Words = &[
    (&["off"], Variant("Off")),
    (&["debug"], Variant("Debug")),
    (&["info"], Variant("Info")),
    (&["warn"], Variant("Warn")),
];

/// The expression after `name =`.
pub fn expression(input: ParseStream, name: &Ident, spelling: Spelling) -> Result<Expr> {
    if input.parse::<Option<Token![=]>>()?.is_none() || input.is_empty() {
        return Err(misshapen(name.span(), spelling));
    }
    let mut expr = ungroup(input.parse()?);
    Parenthesise.visit_expr_mut(&mut expr);
    Ok(expr)
}

pub fn misshapen(span: Span, spelling: Spelling) -> Error {
    Error::new(span, format!("write this key as {}", spelling.example()))
}

/// For a key to which no literal makes sense.
pub fn not_a_literal(expr: Expr, spelling: Spelling) -> Result<Expr> {
    match expr {
        Expr::Lit(_) => Err(wrong_type(&expr, spelling)),
        _ => Ok(expr),
    }
}

pub fn level(expr: &Expr, spelling: Spelling) -> Result<Variant> {
    match expr {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => word(text, spelling),
        _ => Err(wrong_type(expr, spelling)),
    }
}

impl Value {
    pub fn of(expr: Expr, field: Field, spelling: Spelling) -> Result<Self> {
        match &expr {
            Expr::Lit(ExprLit { lit, .. }) => Self::of_literal(lit, field, spelling),
            Expr::Unary(ExprUnary { op: UnOp::Neg(_), .. }) => Err(Error::new_spanned(
                expr,
                format!(
                    "`{}` cannot be negative; write it as {}",
                    spelling.name,
                    spelling.example()
                ),
            )),
            _ => Ok(Self::Expr(expr.into())),
        }
    }

    fn of_literal(lit: &Lit, field: Field, spelling: Spelling) -> Result<Self> {
        let refuse = |message: String| Err(Error::new(lit.span(), message));
        let name = spelling.name;
        let value = match (lit, field, spelling.unit) {
            (Lit::Int(int), _, Unit::Millis) | (Lit::Int(int), Field::Tries, _) => {
                let most = if field == Field::Tries { u32::MAX.into() } else { u64::MAX };
                match int.base10_parse() {
                    Ok(0) if field == Field::Tries => {
                        return refuse("`tries` counts the first attempt too, so it is at least 1; for no limit, write `tries = \"unlimited\"`".into());
                    }
                    Ok(0) if field.is_limit() => {
                        return refuse(format!(
                            "`{name}` must be above 0; to have none, leave the key out"
                        ));
                    }
                    Ok(whole) if whole <= most => Self::Whole(whole, lit.span()),
                    _ => return refuse(format!("`{name}` must be at most {most}")),
                }
            }
            (Lit::Int(int), Field::Factor, _) => Self::factor(int.base10_parse()?, lit)?,
            (Lit::Float(float), Field::Factor, _) => Self::factor(float.base10_parse()?, lit)?,
            (Lit::Str(text), Field::Tries, _) if text.value().eq_ignore_ascii_case("unlimited") => {
                Self::Unlimited
            }
            (Lit::Str(text), Field::Backoff, _) => Self::Backoff(word(text, spelling)?),
            (Lit::Str(text), Field::Jitter, Unit::Plain) => Self::Jitter(word(text, spelling)?),
            _ => return Err(wrong_type(lit, spelling)),
        };
        match (lit.suffix(), spelling.unit) {
            ("", _) => Ok(value),
            (suffix, Unit::Millis) => refuse(format!(
                "`{name}` is a plain number of milliseconds, so it takes no suffix `{suffix}`; write it as {}",
                spelling.example()
            )),
            (suffix, Unit::Plain) => refuse(format!("remove the suffix `{suffix}`")),
        }
    }

    fn factor(factor: f64, lit: &Lit) -> Result<Self> {
        if (1.0..f64::INFINITY).contains(&factor) {
            return Ok(Self::Factor(factor));
        }
        Err(Error::new(lit.span(), "`factor` must be finite and at least 1, as in `factor = 1.5`"))
    }
}

pub fn wrong_type(value: &impl ToTokens, spelling: Spelling) -> Error {
    let (name, example, words) = (spelling.name, spelling.example(), list(spelling.key));
    let message = match (spelling.key, spelling.unit) {
        (_, Unit::Millis) => {
            format!("`{name}` takes a whole number of milliseconds, as in {example}")
        }
        (Key::Schedule(Field::Tries), _) => {
            format!("`tries` takes a whole number, as in {example}, or `\"unlimited\"`")
        }
        (Key::Schedule(Field::Jitter), _) => {
            format!("`jitter` takes one of {words}; for a number of milliseconds, use `jitter_ms`")
        }
        (Key::Schedule(Field::Backoff) | Key::Log, _) => format!("`{name}` takes one of {words}"),
        (Key::Schedule(field), _) if !matches!(field, Field::Policy | Field::Factor) => format!(
            "`{name}` takes a `Duration`, as in {example}; for a number of milliseconds, use `{name}_ms`"
        ),
        _ => format!("wrong kind of value for `{name}`; write it as {example}"),
    };
    Error::new_spanned(value, message)
}

fn words(key: Key) -> Words {
    match key {
        Key::Schedule(Field::Backoff) => BACKOFFS,
        Key::Schedule(Field::Jitter) => JITTERS,
        Key::Log => LEVELS,
        _ => &[],
    }
}

/// The variant that `key` knows by this name.
pub fn variant_named(key: Key, name: &str) -> Option<Variant> {
    words(key).iter().find(|(spellings, _)| spellings.contains(&name)).map(|(_, variant)| *variant)
}

fn word(text: &LitStr, spelling: Spelling) -> Result<Variant> {
    let given = text.value();
    variant_named(spelling.key, &given.to_lowercase()).ok_or_else(|| {
        let known = words(spelling.key).iter().flat_map(|(spellings, _)| spellings.iter().copied());
        let advice = match nearest(&given, known) {
            Some(near) => format!("did you mean {near:?}?"),
            None => format!("use one of {}", list(spelling.key)),
        };
        Error::new(text.span(), format!("unknown {} {given:?}; {advice}", spelling.name))
    })
}

fn list(key: Key) -> String {
    let firsts = words(key).iter().filter_map(|(spellings, _)| spellings.first());
    firsts.map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}

/// A value that is one `macro_rules!` fragment is that fragment's expression.
fn ungroup(expr: Expr) -> Expr {
    match expr {
        Expr::Group(group) => ungroup(*group.expr),
        expr => expr,
    }
}

/// The compiler ignores the invisible group around a fragment once a macro has printed it again:
/// `$n * 2` with `$n` = `1 + 1` would be 3, so it becomes `(1 + 1) * 2`.
struct Parenthesise;

impl VisitMut for Parenthesise {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Group(group) = expr {
            let paren_token =
                token::Paren(crate::syntax::tokens::generated_at(group.group_token.span));
            *expr =
                Expr::Paren(ExprParen { attrs: Vec::new(), paren_token, expr: group.expr.clone() });
        }
    }
}
