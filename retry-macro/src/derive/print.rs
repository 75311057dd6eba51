//! Writes the impl.
//!
//! ```text
//! #[transient] Busy(Reply),      Self::Busy { 0: field, .. } => retried(field's verdict, its causes),
//! Io(#[from] io::Error),         Self::Io { 0: field, .. } => field's verdict,
//! NoSuchKey,                     Self::NoSuchKey { .. } => Verdict::Stop,
//! ```

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, GenericArgument, Ident, Path, PathArguments, Type, parse_quote};

use super::model::{Case, ErrorType, Place, Rule};

pub fn print(ErrorType { input, retry_core, cases }: &ErrorType<'_>) -> TokenStream {
    let mut generics = input.generics.clone();
    for cause in cases.iter().filter_map(place).filter(|place| place.is_cause) {
        let ty = inside_option(cause.ty).unwrap_or(cause.ty);
        if needs_a_bound(ty, input) {
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #retry_core::Transient));
        }
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let name = &input.ident;
    let arms = cases.iter().map(|case| arm(case, retry_core));
    quote! {
        #[automatically_derived]
        impl #impl_generics #retry_core::Transient for #name #type_generics #where_clause {
            fn verdict(&self) -> #retry_core::Verdict {
                match *self { #(#arms,)* }
            }
        }
    }
}

fn place<'a>(case: &'a Case<'_>) -> Option<&'a Place<'a>> {
    match &case.rule {
        Rule::Permanent => None,
        Rule::Transient(place) => place.as_ref(),
        Rule::JudgedBy(place) => Some(place),
    }
}

fn arm(case: &Case<'_>, retry_core: &Path) -> TokenStream {
    let variant = case.variant.map(|variant| {
        // With the user's own span, a deprecated variant would be reported as used.
        let mut variant = variant.clone();
        variant.set_span(Span::call_site());
        quote!(::#variant)
    });
    let without_field = match case.rule {
        Rule::Transient(_) => quote!(#retry_core::Verdict::Retry),
        Rule::Permanent | Rule::JudgedBy(_) => quote!(#retry_core::Verdict::Stop),
    };
    let Some(Place { member, ty, .. }) = place(case) else {
        return quote!(Self #variant { .. } => #without_field);
    };
    let field = Ident::new("field", Span::mixed_site());
    let at_the_type = Span::call_site().located_at(ty.span());
    let probe = quote_spanned!(at_the_type=> (&&&#retry_core::__derive::Field(#field)));
    let judged = quote_spanned!(at_the_type=> #probe.judge());
    let verdict = match case.rule {
        Rule::Transient(_) => quote! {{
            use #retry_core::__derive::{Causes as _, Judge as _};
            #retry_core::__derive::retried(#judged.into(), #probe.causes())
        }},
        Rule::Permanent | Rule::JudgedBy(_) => quote! {{
            use #retry_core::__derive::Judge as _;
            #retry_core::__derive::of_cause(#judged)
        }},
    };
    match inside_option(ty) {
        None => quote!(Self #variant { #member: ref #field, .. } => #verdict),
        Some(_) => quote! {
            Self #variant { #member: ::core::option::Option::Some(ref #field), .. } => #verdict,
            Self #variant { .. } => #without_field
        },
    }
}

/// thiserror knows an optional source by its spelling too.
fn inside_option(ty: &Type) -> Option<&Type> {
    let last = match ty {
        Type::Group(group) => return inside_option(&group.elem),
        Type::Path(path) => path.path.segments.last().filter(|last| last.ident == "Option")?,
        _ => return None,
    };
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}

/// A bound on a field that holds the type itself could never be proved.
fn needs_a_bound(ty: &Type, input: &DeriveInput) -> bool {
    let is_parameter =
        |name: &Ident| input.generics.type_params().any(|known| known.ident == *name);
    let is_itself = |name: &Ident| *name == input.ident || name == "Self";
    names(ty.to_token_stream(), &is_parameter) && !names(ty.to_token_stream(), &is_itself)
}

fn names(tokens: TokenStream, wanted: &impl Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => wanted(&name),
        TokenTree::Group(group) => names(group.stream(), wanted),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
