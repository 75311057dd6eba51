//! How each argument reaches an attempt or a hook.
//!
//! ```text
//! x: &mut T          inside   let x = &mut *x;          so that `for i in x` does not use it up
//! &mut self          inside   let _ = &mut *self;       holding `&self` would ask for `Sync`
//! clone(x)           before   let fresh = x.clone();
//!                    inside   let x = fresh;
//! x: T               before   let frozen = x.freeze();  see `lend.rs` in the core
//!                    inside   x.capture();
//!                    after    thaw(frozen);
//! ```
//!
//! An argument that the code does not name is left alone, and keeps its `unused` warning.

use proc_macro2::{Group, Ident, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::{Expr, Token};

use super::hooks::as_async;
use super::{Template, code};
use crate::bindings::{Binding, Kind};
use crate::function::Function;
use crate::keys::Key;
use crate::tokens::{braces, generated_at, located_at, mentions, rename_self};

pub(super) struct Loan {
    pub before: TokenStream,
    pub inside: TokenStream,
    pub after: TokenStream,
    pub body: Group,
}

impl Template<'_> {
    /// Moves the `mut` of a cloned argument to its clone, and gives one to each that needs it to be captured.
    pub(super) fn prepare_arguments(&self, function: &mut Function) -> TokenStream {
        let hook =
            self.options.expr(Key::OnRetry).and_then(as_async).map(ToTokens::to_token_stream);
        let mut statements = TokenStream::new();
        for binding @ Binding { local, cfgs, .. } in self.bindings {
            let cloned = self.is_named(Key::Clone, binding);
            if self.is_cloned_and_open_to_hooks(binding) {
                statements.extend(code!(#(#cfgs)* let _ = &mut #local;));
                continue;
            }
            if cloned {
                function.set_mutability(local, None);
            }
            if cloned && self.blocking && local != "self" {
                // Or clippy finds that the argument, being only cloned, need not be owned.
                statements.extend(code!(#(#cfgs)* let #local = #local;));
            }
            let in_body = !cloned && self.is_captured_by_type(binding, self.body.stream());
            let in_hook = hook.clone().is_some_and(|hook| self.is_captured_by_type(binding, hook));
            if (in_body || in_hook) && (cloned || binding.mutability.is_none()) {
                // In a pattern that looks through a reference, `mut` would change the binding's type.
                if binding.is_part {
                    statements.extend(code!(#(#cfgs)* let mut #local = #local;));
                } else {
                    function.set_mutability(local, Some(Token![mut](local.span())));
                }
                statements.extend(code!(#(#cfgs)* let _ = &mut #local;));
            }
        }
        statements
    }

    pub(super) fn lend_to_body(&self) -> Loan {
        let core = &self.core;
        let mut loan =
            Loan { before: code!(), inside: code!(), after: code!(), body: self.body.clone() };
        for (index, binding @ Binding { local, cfgs, mutability, .. }) in
            self.bindings.iter().enumerate()
        {
            let span = generated_at(binding.name.span());
            let held = format_ident!("__retry_argument_{index}", span = span);
            if self.is_named(Key::Clone, binding) {
                let mut own = local.clone();
                if local == "self" {
                    own = Ident::new("__self", span);
                    loan.body = braces(loan.body.span(), rename_self(loan.body.stream(), &own));
                }
                let fresh = located_at(&code!(#core::Clone::clone(&#local)), span);
                loan.before.extend(code!(#(#cfgs)* let #held = #fresh;));
                loan.inside.extend(code!(#(#cfgs)* let #mutability #own = #held;));
                if self.is_cloned_and_open_to_hooks(binding) {
                    loan.inside.extend(code!(#(#cfgs)* let _ = &mut #own;));
                }
                continue;
            }
            loan.inside.extend(self.lend(binding, self.body.stream(), !self.blocking));
            let may_change = mutability.is_some() || self.is_named(Key::Keep, binding);
            if !may_change && self.is_captured_by_type(binding, self.body.stream()) {
                let freeze = if binding.kind == Kind::Owned {
                    "__retry_freeze"
                } else {
                    "__retry_freeze_if_plain"
                };
                let freeze = Ident::new(freeze, span);
                loan.before.extend(quote_spanned!(span=> #(#cfgs)* let #held = { use #core::capture::*; #local.#freeze() };));
                loan.after.extend(quote_spanned!(span=> #(#cfgs)* let () = #core::thaw(#held);));
            }
        }
        loan
    }

    pub(super) fn lend_to_hook(&self, hook: &Expr, is_async: bool) -> TokenStream {
        self.bindings
            .iter()
            .filter_map(|binding| self.lend(binding, hook.to_token_stream(), is_async))
            .collect()
    }

    fn lend(&self, binding: &Binding, user: TokenStream, is_async: bool) -> Option<TokenStream> {
        let (core, Binding { local, cfgs, .. }) = (&self.core, binding);
        if binding.kind != Kind::MutRef {
            return (is_async && self.is_captured_by_type(binding, user)).then(
                || code!(#(#cfgs)* let () = { use #core::capture::*; #local.__retry_capture() };),
            );
        }
        if !self.is_free_for(binding, user) {
            None
        } else if binding.is_self() || binding.mutability.is_some() {
            is_async.then(|| code!(#(#cfgs)* let _ = &mut *#local;))
        } else {
            Some(code!(#(#cfgs)* let #local = &mut *#local; #(#cfgs)* let _ = &#local;))
        }
    }

    /// A hook may change the original of a `mut` clone, so neither `mut` can be called unused.
    fn is_cloned_and_open_to_hooks(&self, binding: &Binding) -> bool {
        let mut hooks = [Key::When, Key::WhenOk, Key::OnRetry, Key::GiveUp]
            .into_iter()
            .filter_map(|key| self.options.expr(key));
        self.is_named(Key::Clone, binding)
            && binding.mutability.is_some()
            && hooks.any(|hook| mentions(hook.to_token_stream(), &binding.local))
    }

    fn is_captured_by_type(&self, binding: &Binding, user: TokenStream) -> bool {
        self.keeps_send
            && matches!(binding.kind, Kind::Owned | Kind::Borrowing)
            && self.is_free_for(binding, user)
    }

    /// Whether `user` names the argument, and can borrow all of it: `cancel` holds its borrows throughout.
    fn is_free_for(&self, Binding { local, .. }: &Binding, user: TokenStream) -> bool {
        let cancel = self.options.expr(Key::Cancel);
        mentions(user, local) && !cancel.is_some_and(|signal| may_hold(signal, local))
    }

    pub(super) fn is_named(&self, key: Key, binding: &Binding) -> bool {
        self.options.names(key).contains(&binding.name)
    }
}

/// Whether the value of `expr` may go on borrowing `name`. A clone of it, or of a part, does not.
fn may_hold(expr: &Expr, name: &Ident) -> bool {
    match expr {
        Expr::MethodCall(call) if call.method == "clone" => false,
        Expr::MethodCall(call) => {
            call.args.iter().chain([&*call.receiver]).any(|part| may_hold(part, name))
        }
        Expr::Call(call) => call.args.iter().any(|argument| may_hold(argument, name)),
        _ => mentions(expr.to_token_stream(), name),
    }
}
