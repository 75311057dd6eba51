//! Calls predicates and hooks, and reads what they give.

use crate::engine::Hook;
use crate::info::Verdict;

// A closure gets its parameter types from these bounds, so it needs no annotations.

#[inline]
pub fn call0<R>(f: impl FnOnce() -> R) -> R {
    f()
}

#[inline]
pub fn call1<A, R>(a: A, f: impl FnOnce(A) -> R) -> R {
    f(a)
}

#[inline]
pub fn call2<A, B, R>(a: A, b: B, f: impl FnOnce(A, B) -> R) -> R {
    f(a, b)
}

/// Names `!`, which is what `|_| panic!()` gives.
pub trait Returns {
    type Output;
}

impl<R> Returns for fn() -> R {
    type Output = R;
}

type Never = <fn() -> ! as Returns>::Output;

#[diagnostic::on_unimplemented(
    message = "a predicate must give `bool` or `Verdict`, not `{Self}`",
    label = "expected the shape `|error| -> bool` or `|error| -> Verdict`",
    note = "a predicate cannot be async; await in `on_retry`"
)]
pub trait Judgement {
    fn verdict(self) -> Verdict;
}

#[diagnostic::do_not_recommend]
impl Judgement for bool {
    #[inline]
    fn verdict(self) -> Verdict {
        self.into()
    }
}

#[diagnostic::do_not_recommend]
impl Judgement for Verdict {
    #[inline]
    fn verdict(self) -> Verdict {
        self
    }
}

#[diagnostic::do_not_recommend]
impl Judgement for Never {
    fn verdict(self) -> Verdict {
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "`on_retry` must give `()` or a `Result<(), E>` with the function's own error, not `{Self}`",
    label = "expected `()` or `Result<(), E>`",
    note = "a future would go unawaited: write `async |error, retry| hook(error, retry).await`",
    note = "to convert another error, end the hook with `…?; Ok(())`"
)]
pub trait HookResult<E> {
    fn result(self) -> Result<(), E>;
}

#[diagnostic::do_not_recommend]
impl<E> HookResult<E> for () {
    #[inline]
    fn result(self) -> Result<(), E> {
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<E> HookResult<E> for Result<(), E> {
    #[inline]
    fn result(self) -> Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<E> HookResult<E> for Never {
    fn result(self) -> Result<(), E> {
        self
    }
}

/// The error of a hook takes the place of the attempt's.
#[inline]
pub fn hook_ended<F>(failure: &mut F, result: Result<(), F>) -> Hook {
    result.map_or_else(
        |error| {
            *failure = error;
            Hook::Failed
        },
        |()| Hook::Finished,
    )
}

#[diagnostic::on_unimplemented(
    message = "`on_timeout` must give `()`, not `{Self}`",
    label = "expected the shape `|| self.connection = None`",
    note = "it cannot fail or await: leave the reconnecting to the next attempt"
)]
pub trait Nothing: Sized {
    #[inline]
    fn given(self) {}
}

#[diagnostic::do_not_recommend]
impl Nothing for () {}

#[diagnostic::do_not_recommend]
impl Nothing for Never {}
