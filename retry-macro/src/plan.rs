//! A call that has passed every check. Printing it cannot fail.

use proc_macro2::{Group, Ident, TokenStream};
use syn::Type;

use crate::parse::bindings::Binding;
use crate::parse::invocation::Inline;
use crate::parse::options::Options;

pub struct Plan {
    pub keys: Options,
    pub engine: Engine,
    /// Nothing can change the value of `policy` during the call, so a reference to it will do.
    pub borrows_policy: bool,
    pub body: Body,
}

/// The least of the core's engines that the keys need.
#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    /// `Count`, with no key that acts between its steps.
    Plain,
    Count,
    Full,
    Gated,
}

pub enum Body {
    /// Under `#[retry]`.
    Function {
        block: Group,
        /// What one attempt gives, with `impl Trait` erased.
        output: Box<Type>,
        arguments: Vec<Argument>,
    },
    /// In `retrying!`.
    Inline(Inline),
}

impl Body {
    pub fn code(&self) -> TokenStream {
        match self {
            Self::Function { block, .. } => block.stream(),
            Self::Inline(body) => body.code(),
        }
    }
}

pub struct Argument {
    pub binding: Binding,
    pub role: Role,
    pub is_in_body: bool,
    /// `cancel` may hold a borrow of it throughout, so nothing else can borrow all of it mutably.
    pub is_held_by_cancel: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Read,
    Kept,
    Cloned,
}

impl Role {
    pub fn of(name: &Ident, keys: &Options) -> Self {
        if keys.keep.contains(name) {
            Self::Kept
        } else if keys.clone.contains(name) {
            Self::Cloned
        } else {
            Self::Read
        }
    }
}
