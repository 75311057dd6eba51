//! Parses the value of one key, and refuses a literal that makes no sense for it.

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Error, Expr, ExprLit, ExprParen, ExprPath, ExprUnary, Lit, LitStr, Result, Token, UnOp, token,
};

use crate::keys::{Key, Spelling, Unit, nearest};

pub enum Value {
    Flag,
    Names(Vec<Ident>),
    Whole(u64, Span),
    Factor(f64),
    Unlimited,
    Word(Word),
    Expr(Box<Expr>),
}

/// A backoff or a jitter given by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Fixed,
    Linear,
    Exp,
    Fib,
    Spread,
    Full,
    Equal,
    Decorrelated,
    None,
}

const BACKOFFS: &[(&str, Word)] =
    &[("fixed", Word::Fixed), ("linear", Word::Linear), ("exp", Word::Exp), ("fib", Word::Fib)];

const JITTERS: &[(&str, Word)] = &[
    ("spread", Word::Spread),
    ("full", Word::Full),
    ("equal", Word::Equal),
    ("decorrelated", Word::Decorrelated),
    ("none", Word::None),
];

const SYNONYMS: &[(&str, &str)] = &[("constant", "fixed"), ("off", "none")];

impl Value {
    pub fn parse(input: ParseStream, name: &Ident, spelling: Spelling) -> Result<Self> {
        let misshapen =
            |span| Error::new(span, format!("write this key as {}", spelling.example()));
        match spelling.key {
            Key::ShareTries | Key::LogError | Key::Blocking => {
                if input.is_empty() || input.peek(Token![,]) {
                    return Ok(Self::Flag);
                }
                Err(Error::new(
                    name.span(),
                    format!("`{name}` is a flag; write it alone, or leave it out"),
                ))
            }
            Key::Clone | Key::Keep => {
                names(input).map(Self::Names).map_err(|error| misshapen(error.span()))
            }
            _ => {
                if input.parse::<Option<Token![=]>>()?.is_none() || input.is_empty() {
                    return Err(misshapen(name.span()));
                }
                let mut expr = ungroup(input.parse()?);
                Parenthesise.visit_expr_mut(&mut expr);
                Self::of(expr, spelling)
            }
        }
    }

    fn of(expr: Expr, spelling: Spelling) -> Result<Self> {
        match (&expr, spelling.key) {
            (Expr::Lit(ExprLit { lit, .. }), _) => Self::of_literal(lit, spelling),
            (Expr::Path(path), Key::Attempt) => match path.path.get_ident() {
                Some(name) => Ok(Self::Names(vec![name.clone()])),
                None => Err(wrong_type(&expr, spelling)),
            },
            (Expr::Path(ExprPath { qself: None, .. }), Key::Crate) => Ok(Self::Expr(expr.into())),
            (_, Key::Attempt | Key::Crate) => Err(wrong_type(&expr, spelling)),
            (Expr::Unary(ExprUnary { op: UnOp::Neg(_), .. }), _) => Err(Error::new_spanned(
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

    fn of_literal(lit: &Lit, spelling: Spelling) -> Result<Self> {
        let refuse = |message: String| Err(Error::new(lit.span(), message));
        let (name, key) = (spelling.name, spelling.key);
        let value = match (lit, key, spelling.unit) {
            (Lit::Int(int), _, Unit::Millis) | (Lit::Int(int), Key::Tries, _) => {
                let most = if key == Key::Tries { u32::MAX.into() } else { u64::MAX };
                match (int.base10_parse(), key) {
                    (Ok(0), Key::Tries) => {
                        return refuse("`tries` counts the first attempt too, so it is at least 1; for no limit, write `tries = \"unlimited\"`".into());
                    }
                    (Ok(0), Key::MaxElapsed | Key::ResetAfter | Key::Timeout | Key::Deadline) => {
                        return refuse(format!(
                            "`{name}` must be above 0; to have none, leave the key out"
                        ));
                    }
                    (Ok(whole), _) if whole <= most => Self::Whole(whole, lit.span()),
                    _ => return refuse(format!("`{name}` must be at most {most}")),
                }
            }
            (Lit::Int(int), Key::Factor, _) => Self::factor(int.base10_parse()?, lit)?,
            (Lit::Float(float), Key::Factor, _) => Self::factor(float.base10_parse()?, lit)?,
            (Lit::Str(text), Key::Tries, _) if text.value() == "unlimited" => Self::Unlimited,
            (Lit::Str(text), Key::Backoff | Key::Jitter, Unit::Plain) => {
                Self::Word(word(text, spelling)?)
            }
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

fn names(input: ParseStream) -> Result<Vec<Ident>> {
    let content;
    syn::parenthesized!(content in input);
    Ok(content.parse_terminated(Ident::parse_any, Token![,])?.into_iter().collect())
}

fn wrong_type(value: &impl quote::ToTokens, spelling: Spelling) -> Error {
    let (name, example) = (spelling.name, spelling.example());
    let message = match (spelling.key, spelling.unit) {
        (_, Unit::Millis) => {
            format!("`{name}` takes a whole number of milliseconds, as in {example}")
        }
        (Key::Tries, _) => {
            format!("`tries` takes a whole number, as in {example}, or `\"unlimited\"`")
        }
        (
            Key::Base
            | Key::MaxWait
            | Key::MaxElapsed
            | Key::ResetAfter
            | Key::Timeout
            | Key::Deadline,
            _,
        ) => {
            format!(
                "`{name}` takes a `Duration`, as in {example}; for a number of milliseconds, use `{name}_ms`"
            )
        }
        (Key::Jitter, _) => {
            format!(
                "`jitter` takes one of {}; for a number of milliseconds, use `jitter_ms`",
                list(JITTERS)
            )
        }
        (Key::Backoff, _) => format!("`backoff` takes one of {}", list(BACKOFFS)),
        _ => format!("wrong kind of value for `{name}`; write it as {example}"),
    };
    Error::new_spanned(value, message)
}

/// The names that `key` takes.
pub fn words(key: Key) -> &'static [(&'static str, Word)] {
    match key {
        Key::Backoff => BACKOFFS,
        Key::Jitter => JITTERS,
        _ => &[],
    }
}

fn word(text: &LitStr, spelling: Spelling) -> Result<Word> {
    let (given, words) = (text.value(), words(spelling.key));
    if let Some((_, word)) = words.iter().find(|(name, _)| *name == given) {
        return Ok(*word);
    }
    let meant =
        SYNONYMS.iter().find(|(synonym, _)| *synonym == given).map_or(&*given, |(_, name)| name);
    let advice = match nearest(meant, words.iter().map(|(name, _)| *name)) {
        Some(near) => format!("did you mean {near:?}?"),
        None => format!("use one of {}", list(words)),
    };
    Err(Error::new(text.span(), format!("unknown {} {given:?}; {advice}", spelling.name)))
}

fn list(words: &[(&str, Word)]) -> String {
    words.iter().map(|(name, _)| format!("{name:?}")).collect::<Vec<_>>().join(", ")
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
            let paren_token = token::Paren(crate::tokens::generated_at(group.group_token.span));
            *expr =
                Expr::Paren(ExprParen { attrs: Vec::new(), paren_token, expr: group.expr.clone() });
        }
    }
}
