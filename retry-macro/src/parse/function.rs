//! The annotated function. Its body stays tokens, so that editors can work on it unfinished.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, Error, FnArg, PatIdent, Result, ReturnType, Signature, Stmt, Token, Type, Visibility,
};

use super::wrapper::Wrapper;
use crate::syntax::tokens::{as_block, braces, is_ident, is_punct};
use crate::syntax::types::future_output;

pub struct Function {
    pub attrs: Vec<Attribute>,
    vis: Visibility,
    pub sig: Signature,
    /// The function is `async`, or returns a future that is one async block.
    pub is_async: bool,
    /// What one attempt gives.
    pub output: Option<Type>,
    pub wrapper: Wrapper,
    inner_attrs: TokenStream,
    pub body: Group,
}

impl Function {
    pub fn parse(item: TokenStream) -> Result<Self> {
        let mut tokens: Vec<_> = item.into_iter().collect();
        let last = tokens.pop();
        let (attrs, vis, sig) = head.parse2(tokens.into_iter().collect())?;
        let Some(outer) = last.as_ref().and_then(as_block) else {
            return Err(Error::new(
                last.map_or_else(Span::call_site, |last| last.span()),
                "`#[retry]` needs a body to run again; put it on the implementation, or on a default body",
            ));
        };

        let declared = match &sig.output {
            ReturnType::Type(_, ty) => Some((**ty).clone()),
            ReturnType::Default => None,
        };
        let future = match (sig.asyncness, &declared) {
            (None, Some(ty)) => {
                Wrapper::around_future(&outer).map(|found| (future_output(ty), found))
            }
            _ => None,
        };
        let (is_async, output, (wrapper, body)) = match future {
            Some((output, found)) => (true, Some(output), found),
            None => (sig.asyncness.is_some(), declared, Wrapper::around_body(outer)),
        };
        let (inner_attrs, body) = split_inner_attrs(body);
        Ok(Self { attrs, vis, sig, is_async, output, wrapper, inner_attrs, body })
    }

    /// Adds or removes the `mut` of the binding that the body sees.
    pub fn set_mutability(&mut self, name: &Ident, mutability: Option<Token![mut]>) {
        struct Set<'a> {
            name: &'a Ident,
            mutability: Option<Token![mut]>,
            found: bool,
        }

        impl VisitMut for Set<'_> {
            fn visit_pat_ident_mut(&mut self, pat: &mut PatIdent) {
                if pat.ident == *self.name {
                    pat.mutability = self.mutability;
                    self.found = true;
                }
            }
        }

        let mut set = Set { name, mutability, found: false };
        for stmt in self.wrapper.prelude_mut() {
            if let Stmt::Local(local) = stmt {
                set.visit_pat_mut(&mut local.pat);
            }
        }
        if set.found {
            return;
        }
        for input in &mut self.sig.inputs {
            match input {
                FnArg::Receiver(receiver) if name == "self" => receiver.mutability = mutability,
                FnArg::Receiver(_) => {}
                FnArg::Typed(typed) => set.visit_pat_mut(&mut typed.pat),
            }
        }
    }

    /// The function with `content` in place of its body.
    pub fn with_body(&self, content: &TokenStream) -> TokenStream {
        let Self { attrs, vis, sig, inner_attrs, .. } = self;
        let body = self.wrapper.wrap(braces(self.body.span(), quote!(#inner_attrs #content)));
        quote!(#(#attrs)* #vis #sig #body)
    }
}

fn head(input: ParseStream) -> Result<(Vec<Attribute>, Visibility, Signature)> {
    let attrs = input.call(Attribute::parse_outer)?;
    let vis = input.parse()?;
    let start = input.span();
    let rest: TokenStream = input.parse()?;
    let is_function = rest.clone().into_iter().take(6).any(|token| is_ident(&token, "fn"));
    let sig = syn::parse2(rest).map_err(|error| match is_function {
        true => error,
        false => Error::new(
            start,
            "`#[retry]` goes on a function; put it on each function or method to retry",
        ),
    })?;
    Ok((attrs, vis, sig))
}

/// Inner attributes must stay first in the function's own braces.
fn split_inner_attrs(body: Group) -> (TokenStream, Group) {
    let tokens: Vec<TokenTree> = body.stream().into_iter().collect();
    let attrs = tokens
        .chunks_exact(3)
        .take_while(|attr| is_punct(&attr[0], '#') && is_punct(&attr[1], '!'));
    match tokens.split_at(3 * attrs.count()) {
        ([], _) => (TokenStream::new(), body),
        (attrs, rest) => (quote!(#(#attrs)*), braces(body.span(), quote!(#(#rest)*))),
    }
}
