//! Finds the user's body inside what other macros have put around it, so that the loop can go
//! there: their wrappers move the arguments, which can happen only once.
//!
//! ```text
//! async_trait   Box::pin(async move { let x = x; let __ret: R = { BODY }; __ret })
//! instrument    let __tracing_attr_span = …; … { if false { let __tracing_attr_fake_return … } { BODY } } …
//!               or, in a future: let __tracing_instrument_future = async move { BODY }; …
//! by hand       async move { BODY }, alone, in `Box::pin(…)` or before `.boxed()`
//! ```

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser;
use syn::{Block, Stmt};

use crate::syntax::tokens::{as_block, group, is_ident, is_punct};

/// The groups around the body, innermost first.
#[derive(Default)]
pub struct Wrapper(Vec<Layer>);

struct Layer {
    delimiter: Delimiter,
    span: Span,
    /// async-trait's statements that bind the arguments again.
    prelude: Vec<Stmt>,
    before: Vec<TokenTree>,
    after: Vec<TokenTree>,
}

/// Where the body is among a group's tokens, and how many of those before it are a prelude.
struct Found {
    body: usize,
    prelude: usize,
}

impl Wrapper {
    /// The body of a function that returns a future, if it is only an async block.
    pub fn around_future(outer: &Group) -> Option<(Self, Group)> {
        let tokens: Vec<_> = outer.stream().into_iter().collect();
        let is_one_expression = !tokens.iter().any(|token| is_punct(token, ';'));
        let is_async_block = match &tokens[..] {
            [.., pin, TokenTree::Group(pinned)] if is_ident(pin, "pin") => {
                async_move(&Vec::from_iter(pinned.stream())).is_some()
            }
            tokens => async_move(tokens).is_some(),
        };
        if !is_one_expression || !is_async_block {
            return None;
        }
        descend(outer, async_trait)
            .or_else(|| descend(outer, instrumented_future))
            .or_else(|| descend(outer, async_move))
    }

    /// The body under any number of `#[instrument]`s, or else `outer` itself.
    pub fn around_body(outer: Group) -> (Self, Group) {
        let instrumented =
            outer.stream().into_iter().any(|token| is_ident(&token, "__tracing_attr_span"));
        match instrumented.then(|| descend(&outer, instrument)).flatten() {
            Some((wrapper, inner)) => {
                let (mut layers, body) = Self::around_body(inner);
                layers.0.extend(wrapper.0);
                (layers, body)
            }
            None => (Self::default(), outer),
        }
    }

    pub fn prelude(&self) -> impl Iterator<Item = &Stmt> {
        self.0.iter().flat_map(|layer| &layer.prelude)
    }

    pub fn prelude_mut(&mut self) -> impl Iterator<Item = &mut Stmt> {
        self.0.iter_mut().flat_map(|layer| &mut layer.prelude)
    }

    pub fn wrap(&self, body: Group) -> Group {
        self.0.iter().fold(body, |inner, Layer { delimiter, span, prelude, before, after }| {
            group(*delimiter, *span, quote!(#(#prelude)* #(#before)* #inner #(#after)*))
        })
    }
}

fn descend(outer: &Group, find: fn(&[TokenTree]) -> Option<Found>) -> Option<(Wrapper, Group)> {
    let tokens: Vec<_> = outer.stream().into_iter().collect();
    let (found, (mut wrapper, body)) = match find(&tokens) {
        Some(found) => {
            let body = as_block(&tokens[found.body])?;
            (found, (Wrapper::default(), body))
        }
        None => tokens.iter().enumerate().find_map(|(body, token)| match token {
            TokenTree::Group(inner) => Some((Found { body, prelude: 0 }, descend(inner, find)?)),
            _ => None,
        })?,
    };
    let prelude: TokenStream = tokens[..found.prelude].iter().cloned().collect();
    wrapper.0.push(Layer {
        delimiter: outer.delimiter(),
        span: outer.span(),
        prelude: Block::parse_within.parse2(prelude).ok()?,
        before: tokens[found.prelude..found.body].to_vec(),
        after: tokens[found.body + 1..].to_vec(),
    });
    Some((wrapper, body))
}

fn async_move(tokens: &[TokenTree]) -> Option<Found> {
    let [first, second, _, rest @ ..] = tokens else { return None };
    let is_whole = match rest {
        [] => true,
        [_, method, _] => is_ident(method, "boxed") || is_ident(method, "boxed_local"),
        _ => false,
    };
    (is_whole && is_ident(first, "async") && is_ident(second, "move"))
        .then_some(Found { body: 2, prelude: 0 })
}

fn instrumented_future(tokens: &[TokenTree]) -> Option<Found> {
    let is_binding = |five: &[TokenTree]| {
        is_ident(&five[0], "__tracing_instrument_future") && is_ident(&five[3], "move")
    };
    Some(Found { body: tokens.windows(5).position(is_binding)? + 4, prelude: 0 })
}

fn async_trait(tokens: &[TokenTree]) -> Option<Found> {
    let prelude = tokens
        .windows(2)
        .position(|pair| is_ident(&pair[0], "let") && is_ident(&pair[1], "__ret"))?;
    let length = tokens[prelude..].iter().position(|token| is_punct(token, ';'))?;
    Some(Found { body: prelude + length - 1, prelude })
}

fn instrument(tokens: &[TokenTree]) -> Option<Found> {
    let [.., fake_return, _] = tokens else { return None };
    let marked = as_block(fake_return)?
        .stream()
        .into_iter()
        .any(|token| is_ident(&token, "__tracing_attr_fake_return"));
    marked.then_some(Found { body: tokens.len() - 1, prelude: 0 })
}
