//! The `#[retry]` attribute. Depend on `retry-core`, which re-exports it.

mod bindings;
mod check;
mod expand;
mod function;
#[cfg(test)]
mod fuzz;
mod keys;
mod options;
mod refusal;
mod tokens;
mod types;
mod value;
mod wrapper;

use proc_macro2::TokenStream;

use crate::function::Function;
use crate::options::Options;

#[doc = include_str!("../keys.md")]
#[proc_macro_attribute]
pub fn retry(
    args: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let (args, item) = (TokenStream::from(args), TokenStream::from(item));
    transform(args.clone(), item.clone())
        .unwrap_or_else(|error| refusal::refusal(&error, args, item))
        .into()
}

fn transform(args: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let function = Function::parse(item)?;
    let options: Options = syn::parse2(args)?;
    let bindings = bindings::of(&function);
    check::check(&options, &function, &bindings)?;
    Ok(expand::expand(options, function, &bindings))
}
