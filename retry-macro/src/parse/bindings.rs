//! The variables that the function's parameters bind.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, FnArg, Local, Pat, PatIdent, Receiver, ReceiverKind, Stmt, Token, Type, parse_quote,
};

use super::function::Function;
use crate::syntax::tokens::mentions;
use crate::syntax::types::{Borrows, bare, is_plain_data};

pub struct Binding {
    /// As the user writes it.
    pub name: Ident,
    /// As the body sees it: async-trait renames `self`.
    pub local: Ident,
    pub mutability: Option<Token![mut]>,
    pub cfgs: Vec<Attribute>,
    pub kind: Kind,
    /// Its type shows a `&mut`.
    pub has_mut_ref: bool,
    /// It is one part of a destructured parameter.
    pub is_part: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    SharedRef,
    MutRef,
    /// Owned, and known to hide no `&mut`.
    Plain,
    /// Owned, and shows no borrow.
    Owned,
    /// Owned, and shows a borrow, which may be a `&mut`.
    Borrowing,
}

impl Binding {
    pub fn is_self(&self) -> bool {
        self.name == "self"
    }
}

pub fn of(function: &Function) -> Vec<Binding> {
    let mut bindings = Vec::new();
    for input in &function.sig.inputs {
        match input {
            FnArg::Receiver(receiver) => bindings.push(of_receiver(receiver, function)),
            FnArg::Typed(typed) => {
                let pat = match &*typed.pat {
                    Pat::Ident(pat) => rebound(function, &pat.ident),
                    _ => None,
                };
                let cfgs: Vec<_> = typed
                    .attrs
                    .iter()
                    .filter(|attr| attr.path().is_ident("cfg"))
                    .cloned()
                    .collect();
                let mut collect = Collect { bindings: &mut bindings, cfgs: &cfgs };
                collect.typed(pat.unwrap_or(&typed.pat), &typed.ty, false);
            }
        }
    }
    bindings
}

/// The pattern with which async-trait binds the parameter `name` again.
fn rebound<'a>(function: &'a Function, name: &Ident) -> Option<&'a Pat> {
    function.wrapper.prelude().find_map(|stmt| match stmt {
        Stmt::Local(Local { pat, init: Some(init), .. })
            if mentions(init.expr.to_token_stream(), name) =>
        {
            Some(pat)
        }
        _ => None,
    })
}

fn of_receiver(receiver: &Receiver, function: &Function) -> Binding {
    let name = Ident::from(receiver.self_token);
    let ty = match &receiver.kind {
        ReceiverKind::Reference(_, _, mutability) => parse_quote!(&#mutability Self),
        ReceiverKind::Typed(_, ty) => (**ty).clone(),
        _ => parse_quote!(Self),
    };
    let (local, mutability) = match rebound(function, &name) {
        // async-trait writes `mut __self` for `&mut self` too.
        Some(Pat::Ident(pat)) if matches!(receiver.kind, ReceiverKind::Reference(..)) => {
            (pat.ident.clone(), None)
        }
        Some(Pat::Ident(pat)) => (pat.ident.clone(), pat.mutability),
        _ => (name.clone(), receiver.mutability),
    };
    let (kind, has_mut_ref) = classify(&ty);
    Binding { name, local, mutability, cfgs: Vec::new(), kind, has_mut_ref, is_part: false }
}

fn classify(ty: &Type) -> (Kind, bool) {
    let borrows = Borrows::of(ty);
    let kind = match bare(ty) {
        Type::Reference(_) if borrows.mutable => Kind::MutRef,
        Type::Reference(_) => Kind::SharedRef,
        _ if is_plain_data(ty) => Kind::Plain,
        _ if borrows.any => Kind::Borrowing,
        _ => Kind::Owned,
    };
    (kind, borrows.mutable)
}

struct Collect<'a> {
    bindings: &'a mut Vec<Binding>,
    cfgs: &'a [Attribute],
}

impl Collect<'_> {
    fn typed(&mut self, pat: &Pat, ty: &Type, is_part: bool) {
        match (pat, bare(ty)) {
            (Pat::Ident(pat @ PatIdent { by_ref: None, subpat: None, .. }), _) => {
                self.push(pat, classify(ty), is_part)
            }
            (Pat::Tuple(pats), Type::Tuple(types)) if pats.elems.len() == types.elems.len() => {
                for (pat, ty) in pats.elems.iter().zip(&types.elems) {
                    self.typed(pat, ty, true);
                }
            }
            // The parts' types are not written out.
            _ => {
                let has_mut_ref = Borrows::of(ty).mutable;
                for part in parts(pat) {
                    self.push(&part, (Kind::Borrowing, has_mut_ref), true);
                }
            }
        }
    }

    fn push(&mut self, pat: &PatIdent, (kind, has_mut_ref): (Kind, bool), is_part: bool) {
        let (name, mutability, cfgs) = (pat.ident.clone(), pat.mutability, self.cfgs.to_vec());
        self.bindings.push(Binding {
            local: name.clone(),
            name,
            mutability,
            cfgs,
            kind,
            has_mut_ref,
            is_part,
        });
    }
}

fn parts(pat: &Pat) -> Vec<PatIdent> {
    struct Parts(Vec<PatIdent>);

    impl VisitMut for Parts {
        fn visit_pat_ident_mut(&mut self, pat: &mut PatIdent) {
            // A capital starts the name of a unit struct, which binds nothing.
            if !pat.ident.to_string().starts_with(char::is_uppercase) {
                self.0.push(pat.clone());
            }
            visit_mut::visit_pat_ident_mut(self, pat);
        }
    }

    let mut parts = Parts(Vec::new());
    parts.visit_pat_mut(&mut pat.clone());
    parts.0
}
