//! Finds a variable that is changed inside a `move` block or closure. If it is `Copy`, or the field
//! that they capture is, they change a copy, and the compiler says nothing.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};

use crate::syntax::tokens::{is_ident, is_punct};

const NOT_ASSIGNMENTS: &[&str] = &["==", "!=", "<=", ">=", "=>", "..="];
const READING_METHODS: &[&str] = &["clone", "to_string", "len"];

pub fn changed_copy(body: TokenStream, name: &Ident) -> Option<Span> {
    search(body, &name.to_string(), false)
}

fn search(tokens: TokenStream, name: &str, inside_move: bool) -> Option<Span> {
    let tokens = Vec::from_iter(tokens);
    // Tokens before this index belong to a `move` block or closure of this level.
    let mut move_ends = 0;
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        let is_moved = inside_move || index < move_ends;
        let found = match token {
            TokenTree::Group(group) => search(group.stream(), name, is_moved),
            _ if is_ident(token, "move") => {
                move_ends = move_ends.max(index + 1 + length_after_move(after));
                None
            }
            _ if !is_ident(token, name) || is_member(before) => None,
            // From here on, the name is another variable's.
            _ if is_declared(before) => return None,
            _ => (is_moved && may_change(before, after)).then(|| token.span()),
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

fn length_after_move(tokens: &[TokenTree]) -> usize {
    if matches!(tokens, [TokenTree::Group(_), ..]) {
        return 1;
    }
    let mut bars = 0;
    let in_closure = |token: &&TokenTree| {
        bars += u32::from(is_punct(token, '|'));
        bars < 2 || !is_punct(token, ',') && !is_punct(token, ';')
    };
    tokens.iter().take_while(in_closure).count()
}

fn is_member(before: &[TokenTree]) -> bool {
    matches!(before, [.., owner, dot] if is_punct(dot, '.') && !is_punct(owner, '.'))
}

fn is_declared(before: &[TokenTree]) -> bool {
    let keyword = before.iter().rev().find(|token| !is_ident(token, "mut"));
    keyword.is_some_and(|keyword| is_ident(keyword, "let"))
}

/// `&mut x`, an assignment to `x` or a part of it, or a method call, which may take `&mut self`.
fn may_change(before: &[TokenTree], after: &[TokenTree]) -> bool {
    if before.last().is_some_and(|last| is_ident(last, "mut")) {
        return true;
    }
    match after {
        [dot, TokenTree::Ident(method), next, ..]
            if is_punct(dot, '.')
                && (is_group(next, Delimiter::Parenthesis) || is_punct(next, ':')) =>
        {
            !READING_METHODS.contains(&&*method.to_string())
        }
        [dot, TokenTree::Ident(_) | TokenTree::Literal(_), rest @ ..] if is_punct(dot, '.') => {
            may_change(&[], rest)
        }
        [index, rest @ ..] if is_group(index, Delimiter::Bracket) => may_change(&[], rest),
        _ => {
            let operator = operator(after);
            operator.contains('=') && !NOT_ASSIGNMENTS.iter().any(|not| operator.starts_with(not))
        }
    }
}

fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

/// The punctuation that is written as one word at the start of `tokens`.
fn operator(tokens: &[TokenTree]) -> String {
    let mut text = String::new();
    for token in tokens {
        let TokenTree::Punct(punct) = token else { break };
        text.push(punct.as_char());
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    text
}
