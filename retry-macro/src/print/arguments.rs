//! How each variable reaches an attempt, a hook or `cancel`.
//!
//! ```text
//! #[retry]
//! x: T               before   let frozen = freeze(&x);   so that no `&mut` inside it is used
//!                    after    thaw(frozen);
//! keep(x), x: T      inside   let _ = &mut x;            holding `&x` would ask for `Sync`
//! keep(x), &mut T    inside   let x = &mut *x;           so that `for i in x` does not use it up
//! clone(x)           before   let fresh = Moved(x.clone());
//!                    inside   let x = fresh.take();
//!
//! retrying!
//! keep(x), clone(y)  name_it_in_keep_or_clone(Moved((&mut x, y.clone())), |given| async {
//!                        let (x, mut y) = given.take();
//! ```
//!
//! An argument that the code does not name is left alone, and keeps its `unused` warning.

use proc_macro2::{Group, Ident, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::{Expr, Token, Type};

use super::hooks::typed;
use super::{Printer, checked, code};
use crate::parse::bindings::{Binding, Kind};
use crate::parse::function::Function;
use crate::parse::invocation::Inline;
use crate::plan::{Argument, Body, Role};
use crate::syntax::tokens::{braces, generated_at, located_at, mentions, rename_self};

/// One attempt, as a future or a call, and the statements around it.
pub(super) struct Loan {
    pub before: TokenStream,
    pub attempt: TokenStream,
    pub after: TokenStream,
}

impl Printer<'_> {
    fn arguments(&self) -> &[Argument] {
        match &self.plan.body {
            Body::Function { arguments, .. } => arguments,
            Body::Inline(_) => &[],
        }
    }

    /// Moves the `mut` of a cloned argument to its clone, and gives one to a kept argument.
    pub(super) fn prepare_arguments(&self, function: &mut Function) -> TokenStream {
        let mut statements = TokenStream::new();
        for argument @ Argument { binding, role, is_in_body, .. } in self.arguments() {
            let Binding { local, cfgs, .. } = binding;
            let is_used = *is_in_body || mentions(self.keys.callbacks(), local);
            let lacks_mut = binding.mutability.is_none() && binding.kind != Kind::MutRef;
            let mark_changed = code!(#(#cfgs)* let _ = &mut #local;);
            match role {
                Role::Cloned if self.hooks_may_change_original(argument) => {
                    statements.extend(mark_changed);
                }
                Role::Cloned => {
                    function.set_mutability(local, None);
                    if self.is_blocking && local != "self" {
                        // Or clippy finds that the argument, being only cloned, need not be owned.
                        statements.extend(code!(#(#cfgs)* let #local = #local;));
                    }
                }
                Role::Kept if is_used && lacks_mut && binding.kind != Kind::SharedRef => {
                    // In a pattern that looks through a reference, `mut` would change the type.
                    if binding.is_part {
                        statements.extend(code!(#(#cfgs)* let mut #local = #local;));
                    } else {
                        function.set_mutability(local, Some(Token![mut](local.span())));
                    }
                    statements.extend(mark_changed);
                }
                Role::Kept | Role::Read => {}
            }
        }
        statements
    }

    /// In a race, each attempt owns its `number`.
    pub(super) fn lend_to_body(&self, number: Option<&Ident>) -> Loan {
        match &self.plan.body {
            Body::Function { block, output, .. } => self.lend_to_function(block, output, number),
            Body::Inline(body) => {
                Loan { before: code!(), attempt: self.lend_inline(body, number), after: code!() }
            }
        }
    }

    fn lend_to_function(&self, block: &Group, output: &Type, number: Option<&Ident>) -> Loan {
        let (mut before, mut inside, mut after) = (code!(), code!(), code!());
        let mut body = block.clone();
        if let Some(number) = number {
            before.extend(code!(let __retry_own_number = __retry::Moved(__retry_number);));
            inside.extend(code!(let #number = __retry_own_number.take();));
        }
        for (index, argument) in self.arguments().iter().enumerate() {
            let Binding { local, cfgs, mutability, kind, .. } = &argument.binding;
            match argument.role {
                Role::Cloned => {
                    let (held, fresh, own) =
                        (held(index, local), fresh_clone(local), own_name(local));
                    if local == "self" {
                        body = braces(body.span(), rename_self(body.stream(), &own));
                    }
                    before.extend(code!(#(#cfgs)* let #held = __retry::Moved(#fresh);));
                    inside.extend(code!(#(#cfgs)* let #mutability #own = #held.take();));
                    if self.hooks_may_change_original(argument) {
                        inside.extend(code!(#(#cfgs)* let _ = &mut #own;));
                    }
                }
                _ if !argument.is_in_body => {}
                Role::Kept => inside.extend(lend_mutably(argument, !self.is_blocking)),
                // In a race, the two attempts' own borrows refuse a change.
                Role::Read if matches!(kind, Kind::SharedRef | Kind::Plain) || self.is_hedged() => {
                }
                Role::Read => freeze(index, &argument.binding, &mut before, &mut after),
            }
        }
        // The user's braces keep the body visible to coverage tools and to `dead_code`.
        let typed = typed(output, &body);
        let (block, span) = (braces(body.span(), code!(#inside #typed)), generated_at(body.span()));
        let attempt = match self.is_blocking {
            true => checked(&code!(call0), &quote_spanned!(span=> || #block), &body),
            false => quote_spanned!(span=> async #block),
        };
        Loan { before, attempt, after }
    }

    fn lend_inline(&self, body: &Inline, number: Option<&Ident>) -> TokenStream {
        let mut code = body.code();
        let (mut values, mut patterns, mut uses) = (Vec::new(), Vec::new(), Vec::new());
        let kept = self.keys.keep.iter().filter(|name| mentions(body.code(), name));
        for name in kept.chain(&self.keys.clone) {
            let own = own_name(name);
            if name == "self" {
                code = rename_self(code, &own);
            }
            if self.keys.keep.contains(name) {
                let span = generated_at(name.span());
                values
                    .push(quote_spanned!(span=> { use __retry::Keep as _; #name.__retry_keep() }));
                patterns.push(code!(#own));
                uses.push(code!(let _ = &#own;));
            } else {
                values.push(fresh_clone(name));
                patterns.push(code!(mut #own));
                uses.push(code!(let _ = &mut #own;));
            }
        }
        if let Some(number) = number {
            values.push(code!(__retry_number));
            patterns.push(code!(#number));
        }
        let take = (!values.is_empty())
            .then(|| code!(let (#(#patterns,)*) = __retry_given.take(); #(#uses)*));
        let attempt = match body {
            Inline::Async(keyword, block) => {
                let block = braces(block.span(), code!(#take #code));
                code!(#keyword #block)
            }
            Inline::Block(block) => braces(block.span(), code!(#take #code)).into_token_stream(),
            Inline::Expr(_) if self.is_blocking => code!({ #take #code }),
            Inline::Expr(_) => code!({ #take __retry::IntoFuture::into_future(#code) }),
        };
        if values.is_empty() {
            return code!(__retry::name_it_in_keep_or_clone((), |()| #attempt));
        }
        code!(({
            let __retry_given = __retry::Moved((#(#values,)*));
            let __retry_type = __retry_given.type_of();
            __retry::name_it_in_keep_or_clone(__retry_given, |__retry_given| {
                let __retry_given = __retry_type.typed(__retry_given);
                #attempt
            })
        }))
    }

    /// Binds `__retry_cancel`. Its signal is held to the rule for attempts.
    pub(super) fn lend_to_cancel(&self, signal: &Expr) -> TokenStream {
        let names = |name| mentions(signal.to_token_stream(), name);
        let (mut before, mut after) = (code!(), code!());
        for (index, Argument { binding, role, .. }) in self.arguments().iter().enumerate() {
            let may_hide_mut = matches!(binding.kind, Kind::MutRef | Kind::Borrowing);
            if *role != Role::Kept && may_hide_mut && names(&binding.local) {
                freeze(index, binding, &mut before, &mut after);
            }
        }
        let new = match self.plan.body {
            Body::Inline(_) if !self.keys.keep.iter().any(names) => {
                code!(__retry::name_it_in_keep_or_clone((), |()| __retry::Cancel::new(#signal)))
            }
            _ => code!(__retry::Cancel::new(#signal)),
        };
        code!(#before let __retry_cancel = #new; #after)
    }

    pub(super) fn lend_to_hook(&self, hook: TokenStream, is_async: bool) -> TokenStream {
        let is_lent = |Argument { binding, role, .. }: &&Argument| {
            (binding.kind == Kind::MutRef || *role == Role::Kept)
                && mentions(hook.clone(), &binding.local)
        };
        self.arguments()
            .iter()
            .filter(is_lent)
            .filter_map(|lent| lend_mutably(lent, is_async))
            .collect()
    }

    /// A hook may change the original of a `mut` clone, so neither `mut` can be called unused.
    fn hooks_may_change_original(&self, Argument { binding, .. }: &Argument) -> bool {
        binding.mutability.is_some() && mentions(self.keys.callbacks(), &binding.local)
    }
}

fn lend_mutably(argument: &Argument, is_async: bool) -> Option<TokenStream> {
    let binding @ Binding { local, cfgs, mutability, kind, .. } = &argument.binding;
    match kind {
        _ if argument.is_held_by_cancel => None,
        Kind::MutRef if !binding.is_self() && mutability.is_none() => {
            Some(code!(#(#cfgs)* let #local = &mut *#local; #(#cfgs)* let _ = &#local;))
        }
        Kind::MutRef => is_async.then(|| code!(#(#cfgs)* let _ = &mut *#local;)),
        Kind::Owned | Kind::Borrowing => is_async.then(|| code!(#(#cfgs)* let _ = &mut #local;)),
        Kind::SharedRef | Kind::Plain => None,
    }
}

fn freeze(index: usize, binding: &Binding, before: &mut TokenStream, after: &mut TokenStream) {
    let Binding { local, cfgs, .. } = binding;
    let (held, span) = (held(index, local), generated_at(local.span()));
    before.extend(quote_spanned!(span=> #(#cfgs)* let #held = __retry::freeze(&#local);));
    after.extend(quote_spanned!(span=> #(#cfgs)* __retry::thaw(#held);));
}

fn held(index: usize, name: &Ident) -> Ident {
    format_ident!("__retry_argument_{index}", span = generated_at(name.span()))
}

fn fresh_clone(name: &Ident) -> TokenStream {
    located_at(&code!(__retry::Clone::clone(&#name)), generated_at(name.span()))
}

/// `self` cannot be bound again.
fn own_name(name: &Ident) -> Ident {
    if name == "self" { Ident::new("__self", generated_at(name.span())) } else { name.clone() }
}
