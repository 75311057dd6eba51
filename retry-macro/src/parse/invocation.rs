//! Parses what is inside `retrying!(…)`: keys, and then a body.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Result, Token};

use super::keys::{self, Key};
use super::options::Options;
use crate::syntax::tokens::{as_block, is_ident, is_punct};

pub struct Invocation {
    pub options: Options,
    pub body: Inline,
}

/// The body stays tokens, so that editors can work on it unfinished.
pub enum Inline {
    /// `async { … }`
    Async(Token![async], Group),
    /// `{ … }`
    Block(Group),
    /// Any other expression.
    Expr(TokenStream),
}

impl Inline {
    pub fn code(&self) -> TokenStream {
        match self {
            Self::Async(_, block) | Self::Block(block) => block.stream(),
            Self::Expr(tokens) => tokens.clone(),
        }
    }
}

impl Parse for Invocation {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut options = Options::default();
        while starts_with_key(input) {
            options.parse_one(input)?;
        }
        let mut tokens = Vec::from_iter(input.parse::<TokenStream>()?);
        if tokens.last().is_some_and(|last| is_punct(last, ',')) {
            tokens.pop();
        }
        Ok(Self { options, body: body(&tokens)? })
    }
}

/// `name =`, `name,` and `keep(…)` start keys. The body is last, so no comma follows a name in it.
fn starts_with_key(input: ParseStream) -> bool {
    let Some((name, rest)) = input.cursor().ident() else { return false };
    match (rest.punct(), keys::find(&name.to_string()).map(|spelling| spelling.key)) {
        (Some((punct, _)), _) => matches!(punct.as_char(), '=' | ','),
        (None, Some(Key::Keep | Key::Clone)) => true,
        (None, key) => key.is_some() && rest.eof(),
    }
}

fn body(tokens: &[TokenTree]) -> Result<Inline> {
    let block = tokens.last().and_then(as_block);
    match (tokens, block) {
        ([], _) => Err(Error::new(
            Span::call_site(),
            "`retrying!` needs a body after its keys, as in `retrying!(tries = 3, async { … })`",
        )),
        ([first, second, ..], _) if is_ident(first, "async") && is_ident(second, "move") => {
            Err(Error::new(
                second.span(),
                "each attempt would move these variables, or change copies of them; remove `move`\n\
                 to spawn the call, write `async move { retrying!(…).await }`",
            ))
        }
        ([first, _], Some(block)) if is_ident(first, "async") => {
            Ok(Inline::Async(Token![async](first.span()), block))
        }
        ([_], Some(block)) => Ok(Inline::Block(block)),
        _ => match syn::parse2(tokens.iter().cloned().collect()) {
            // A `macro_rules!` fragment.
            Ok(Expr::Group(group)) => body(&Vec::from_iter(group.expr.into_token_stream())),
            Ok(Expr::Closure(closure)) => Err(Error::new_spanned(
                closure.inputs_begin,
                "the body is evaluated for each attempt as it is; remove `||`",
            )),
            Ok(expr) => Ok(Inline::Expr(expr.into_token_stream())),
            Err(error) => Err(Error::new(
                error.span(),
                "expected keys and then the body, as in `retrying!(tries = 3, async { … })`",
            )),
        },
    }
}
