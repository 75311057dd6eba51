//! `#[derive(Transient)]`: `model` reads and checks the type, and `print` writes the impl.

mod model;
mod print;

use proc_macro2::TokenStream;
use syn::DeriveInput;

pub fn transient(input: &DeriveInput) -> TokenStream {
    model::ErrorType::read(input)
        .map_or_else(syn::Error::into_compile_error, |error_type| print::print(&error_type))
}
