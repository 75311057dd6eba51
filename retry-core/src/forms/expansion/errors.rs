//! What the expansion needs to know of the function's return type and its error.

use crate::engine::Failure;
use crate::forms::outcome::Outcome;
use crate::info::{Rejected, TimedOut};

/// Stands in a branch that never runs, to tell the compiler a block's type before its body.
pub fn typed_as<R>() -> R {
    unreachable!()
}

/// With `when_ok`, a value can be the failure.
#[inline]
pub fn failure_of_outcome<R: Outcome>(outcome: &R) -> Failure<'static> {
    outcome.view().map_or_else(Failure::of, Failure::of)
}

/// Two impls fit an `Option<Result<T, E>>`, so the compiler refuses it, however it is spelt.
pub trait SomeErrWouldNotBeRetried<Which> {}

impl<R> SomeErrWouldNotBeRetried<()> for R {}
impl<T, E> SomeErrWouldNotBeRetried<bool> for Option<Result<T, E>> {}

#[inline]
pub fn transpose_it_or_add_when_ok<Which>(_: &impl SomeErrWouldNotBeRetried<Which>) {}

// `()`, the error of an `Option`, gets impls of its own: a `From` would upset type inference in
// every crate that links this one.

pub struct ByFrom;
pub struct AsUnit;

#[diagnostic::on_unimplemented(
    message = "a time limit fails an attempt with `TimedOut`, which does not convert into `{Self}`",
    label = "needs `{Self}: From<retry_core::TimedOut>`",
    note = "for an error type of your own, implement `From<TimedOut>`; with thiserror, add `#[error(\"timed out\")] TimedOut(#[from] retry_core::TimedOut)`, and see that `when` retries it",
    note = "for another crate's, such as `reqwest::Error`, set the client's own timeout instead, or return a wrapping type such as `anyhow::Error`",
    note = "`tonic::Status` and `sqlx::Error` convert once their features of retry-core are on"
)]
pub trait FromTimedOut<How> {
    fn timed_out() -> Self;
}

#[diagnostic::do_not_recommend]
impl<E: From<TimedOut>> FromTimedOut<ByFrom> for E {
    fn timed_out() -> Self {
        TimedOut.into()
    }
}

#[diagnostic::do_not_recommend]
impl FromTimedOut<AsUnit> for () {
    fn timed_out() {}
}

#[diagnostic::on_unimplemented(
    message = "a call that is never sent fails with `Rejected`, which does not convert into `{Self}`",
    label = "needs `{Self}: From<retry_core::Rejected>`",
    note = "for an error type of your own, implement `From<Rejected>`; with thiserror, add `#[error(transparent)] Rejected(#[from] retry_core::Rejected)`",
    note = "for another crate's, such as `reqwest::Error`, return a wrapping type such as `anyhow::Error`",
    note = "`tonic::Status` and `sqlx::Error` convert once their features of retry-core are on"
)]
pub trait FromRejected<How> {
    fn rejected() -> Self;
}

#[diagnostic::do_not_recommend]
impl<E: From<Rejected>> FromRejected<ByFrom> for E {
    fn rejected() -> Self {
        Rejected.into()
    }
}

#[diagnostic::do_not_recommend]
impl FromRejected<AsUnit> for () {
    fn rejected() {}
}
