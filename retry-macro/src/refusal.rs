//! What is emitted when the attribute is misused.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::Error;

use crate::tokens::{as_block, braces, is_ident, is_punct};

/// The error, and the item as it was, so that callers and editors see no further errors.
pub fn refusal(error: &Error, args: TokenStream, item: TokenStream) -> TokenStream {
    let args: Vec<_> = args.into_iter().collect();
    let attempt = args.windows(3).find_map(|window| match window {
        [key, equals, TokenTree::Ident(name)]
            if is_ident(key, "attempt") && is_punct(equals, '=') =>
        {
            Some(name)
        }
        _ => None,
    });
    // The body may use the variable that `attempt = n` would have bound.
    let mut item: Vec<_> = item.into_iter().collect();
    if let (Some(attempt), Some(last)) = (attempt, item.last_mut()) {
        if let Some(body) = as_block(last) {
            let statements = body.stream();
            *last = braces(body.span(), quote!(let #attempt = 1u32; let _ = #attempt; #statements))
                .into();
        }
    }
    let error = error.to_compile_error();
    quote!(#error #(#item)*)
}
