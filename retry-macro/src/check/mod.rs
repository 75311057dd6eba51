//! The second stage: refuses parts that do not fit each other, and gives the plan. Each message
//! names the way out.

mod arguments;
mod copies;
mod keys;
mod shape;

use proc_macro2::Ident;
use syn::{Error, Result};

use crate::parse::bindings::{Binding, Kind};
use crate::parse::function::Function;
use crate::parse::invocation::Invocation;
use crate::parse::keys::{Field, Sharer, Unit};
use crate::parse::options::{Options, Setting};
use crate::parse::value::{DECORRELATED, Value};
use crate::plan::{Body, Engine, Plan};
use crate::syntax::exprs::variable_of_place;
use crate::syntax::tokens::mentions;
use crate::syntax::types::erase_impl_trait;

pub fn function(keys: Options, function: &Function, bindings: Vec<Binding>) -> Result<Plan> {
    shape::of_function(&keys, function)?;
    let output = erase_impl_trait(shape::output(&keys, function)?).into();
    keys::together(&keys)?;
    keys::quoted_words(&keys, &bindings)?;
    let borrows_policy = borrows_policy(&keys, &bindings);
    let arguments = arguments::of_function(&keys, function, bindings)?;
    keys::repair_after_a_drop(&keys)?;
    let body = Body::Function { block: function.body.clone(), output, arguments };
    Ok(Plan { engine: engine(&keys), borrows_policy, keys, body })
}

pub fn invocation(Invocation { options: keys, body }: Invocation) -> Result<Plan> {
    shape::of_inline(&keys, &body)?;
    keys::together(&keys)?;
    arguments::of_inline(&keys, &body)?;
    keys::repair_after_a_drop(&keys)?;
    let borrows_policy = borrows_policy(&keys, &[]);
    Ok(Plan { engine: engine(&keys), borrows_policy, keys, body: Body::Inline(body) })
}

fn refuse<T>(at: &Ident, message: impl std::fmt::Display) -> Result<T> {
    Err(Error::new(at.span(), message))
}

fn engine(keys: &Options) -> Engine {
    let needs_history = |Setting { field, spelling, value, .. }: &Setting| match (field, value) {
        (Field::Policy | Field::MaxElapsed | Field::ResetAfter | Field::Deadline, _) => true,
        (Field::Jitter, Value::Jitter(jitter)) => *jitter == DECORRELATED,
        (Field::Jitter, _) => spelling.unit == Unit::Plain,
        _ => false,
    };
    if keys.gate().is_some() || keys.sharing(Sharer::Hedge).is_some() {
        Engine::Gated
    } else if keys.share_tries.is_some() || keys.schedule.iter().any(needs_history) {
        Engine::Full
    } else if acts_between_steps(keys) {
        Engine::Count
    } else {
        Engine::Plain
    }
}

fn acts_between_steps(keys: &Options) -> bool {
    let Options { when_ok, cancel, progress, on_retry, give_up, log_error, name, shared, .. } =
        keys;
    [when_ok, cancel, progress].into_iter().any(Option::is_some)
        || [on_retry, give_up].into_iter().any(Option::is_some)
        || log_error.is_some()
        || name.is_some()
        || !shared.is_empty()
        || keys.dropping_limit().is_some()
}

fn borrows_policy(keys: &Options, bindings: &[Binding]) -> bool {
    let Some(Setting { value: Value::Expr(policy), .. }) = keys.setting(Field::Policy) else {
        return false;
    };
    variable_of_place(policy).is_some_and(|variable| {
        let is_shared = |given: &Binding| given.local == *variable && given.kind == Kind::SharedRef;
        bindings.iter().any(is_shared)
            || !keys.keep.contains(variable) && !mentions(keys.callbacks(), variable)
    })
}
