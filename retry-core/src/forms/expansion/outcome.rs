//! `Result` and `Option` behind one face.

use crate::TimedOut;

#[diagnostic::on_unimplemented(
    message = "a retried function must return `Result` or `Option`, not `{Self}`",
    label = "return `Result<{Self}, E>`, so that an attempt can fail"
)]
pub trait Outcome: Sized {
    type Value;
    type Error;

    /// A success stays whole, ready to be returned.
    fn split(self) -> Result<Self, Self::Error>;
    fn view(&self) -> Result<&Self::Value, &Self::Error>;
    fn fail(error: Self::Error) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T, E> Outcome for Result<T, E> {
    type Value = T;
    type Error = E;

    #[inline(always)]
    fn split(self) -> Result<Self, E> {
        match self {
            Ok(_) => Ok(self),
            Err(error) => Err(error),
        }
    }

    #[inline(always)]
    fn view(&self) -> Result<&T, &E> {
        self.as_ref()
    }

    #[inline(always)]
    fn fail(error: E) -> Self {
        Err(error)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Outcome for Option<T> {
    type Value = T;
    type Error = ();

    #[inline(always)]
    fn split(self) -> Result<Self, ()> {
        if self.is_some() { Ok(self) } else { Err(()) }
    }

    #[inline(always)]
    fn view(&self) -> Result<&T, &()> {
        self.as_ref().ok_or(&())
    }

    #[inline(always)]
    fn fail((): ()) -> Self {
        None
    }
}

/// Stands in a branch that never runs, to tell the compiler a block's type before its body.
pub fn hint<R>() -> R {
    unreachable!()
}

#[diagnostic::on_unimplemented(
    message = "a time limit fails an attempt with `TimedOut`, which does not convert into `{Self}`",
    label = "needs `{Self}: From<retry_core::TimedOut>`",
    note = "for an error type of your own, implement `From<TimedOut>`; with thiserror, add `#[error(\"timed out\")] TimedOut(#[from] retry_core::TimedOut)`, and see that `when` retries it",
    note = "for another crate's, such as `reqwest::Error`, set the client's own timeout instead, or return a wrapping type such as `anyhow::Error`",
    note = "`tonic::Status` and `sqlx::Error` convert once their features of retry-core are on"
)]
pub trait FromTimedOut {
    fn timed_out() -> Self;
}

#[diagnostic::do_not_recommend]
impl<E: From<TimedOut>> FromTimedOut for E {
    #[inline]
    fn timed_out() -> Self {
        TimedOut.into()
    }
}
