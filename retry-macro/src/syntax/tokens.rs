//! Small operations on token streams.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};

/// A span that points at the user's code in messages, yet is the macro's own to lints and to hygiene.
pub fn generated_at(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// `tokens`, with messages about them pointing at `span`.
pub fn located_at(tokens: &TokenStream, span: Span) -> TokenStream {
    let relocate = |mut token: TokenTree| {
        if let TokenTree::Group(inner) = &token {
            token =
                group(inner.delimiter(), inner.span(), located_at(&inner.stream(), span)).into();
        }
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.clone().into_iter().map(relocate).collect()
}

pub fn group(delimiter: Delimiter, span: Span, content: TokenStream) -> Group {
    let mut group = Group::new(delimiter, content);
    group.set_span(span);
    group
}

pub fn braces(span: Span, content: TokenStream) -> Group {
    group(Delimiter::Brace, span, content)
}

/// The token as a block, looking through a `$body:block` fragment.
pub fn as_block(token: &TokenTree) -> Option<Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.clone()),
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            as_block(&group.stream().into_iter().next()?)
        }
        _ => None,
    }
}

pub fn is_ident(token: &TokenTree, name: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == name)
}

pub fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

/// Whether `tokens` may use the variable `name`, in a format string too.
pub fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    fn search(tokens: TokenStream, name: &str) -> bool {
        // One dot before a name makes it a field or a method; two make it the end of a range.
        let mut dots = 0;
        tokens.into_iter().any(|token| {
            let is_member = dots == 1;
            dots = if is_punct(&token, '.') { dots + 1 } else { 0 };
            match token {
                TokenTree::Ident(ident) => !is_member && ident == name,
                TokenTree::Group(group) => search(group.stream(), name),
                TokenTree::Literal(literal) => formats(&literal, name),
                TokenTree::Punct(_) => false,
            }
        })
    }
    search(tokens, &name.to_string())
}

fn formats(literal: &Literal, name: &str) -> bool {
    let text = literal.to_string();
    text.contains(&format!("{{{name}}}")) || text.contains(&format!("{{{name}:"))
}

/// The first format string that names `self`, where no renaming can reach it.
pub fn self_in_format_string(tokens: TokenStream) -> Option<Span> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) => self_in_format_string(group.stream()),
        TokenTree::Literal(literal) if formats(&literal, "self") => Some(literal.span()),
        _ => None,
    })
}

/// Replaces the variable `self`. `self::` paths, imports and nested functions keep theirs.
pub fn rename_self(tokens: TokenStream, name: &Ident) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut in_item = None;
    for index in 0..tokens.len() {
        let (token, rest) = tokens[index..].split_first_mut().expect("the index is in range");
        match (in_item, &*token, &*rest) {
            (Some(Item::Function), ..) if as_block(token).is_some() => in_item = None,
            (Some(_), ..) => in_item = in_item.filter(|_| !is_punct(token, ';')),
            (None, _, [TokenTree::Ident(_), ..]) if is_ident(token, "fn") => {
                in_item = Some(Item::Function)
            }
            (None, ..) if is_ident(token, "use") => in_item = Some(Item::Import),
            (None, _, [first, second, ..])
                if is_ident(token, "self") && is_punct(first, ':') && is_punct(second, ':') => {}
            (None, ..) if is_ident(token, "self") => {
                let mut renamed = name.clone();
                renamed.set_span(name.span().located_at(token.span()));
                *token = renamed.into();
            }
            (None, TokenTree::Group(inner), _)
                if mentions(inner.stream(), &Ident::new("self", name.span())) =>
            {
                *token = group(inner.delimiter(), inner.span(), rename_self(inner.stream(), name))
                    .into();
            }
            _ => {}
        }
    }
    tokens.into_iter().collect()
}

#[derive(Clone, Copy)]
enum Item {
    Function,
    Import,
}

/// Whether any name in `tokens`, at any depth, satisfies `is_wanted`.
pub fn has_name(tokens: TokenStream, is_wanted: &impl Fn(&str) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident.to_string()),
        TokenTree::Group(group) => has_name(group.stream(), is_wanted),
        _ => false,
    })
}
