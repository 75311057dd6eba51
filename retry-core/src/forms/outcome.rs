//! `Result` and `Option` behind one face.

use crate::engine::{Count, Failure, Terms};
use crate::info::Verdict;
use crate::time::Clock;
use crate::time::nanos::Nanos;

mod sealed {
    pub trait Sealed {}

    impl<T, E> Sealed for Result<T, E> {}
    impl<T> Sealed for Option<T> {}
}

/// What an attempt can give: a `Result`, or an `Option`, whose `None` is a failure with the error
/// `()`. No other type can implement it.
#[diagnostic::on_unimplemented(
    message = "a retried function must return `Result` or `Option`, not `{Self}`",
    label = "return `Result<{Self}, E>`, so that an attempt can fail"
)]
pub trait Outcome: Sized + sealed::Sealed {
    /// What a success holds.
    type Value;
    /// What a failure holds.
    type Error;

    /// Only for a failure. Taking a success apart too would copy it.
    #[doc(hidden)]
    fn error(self) -> Self::Error;
    #[doc(hidden)]
    fn view(&self) -> Result<&Self::Value, &Self::Error>;
    #[doc(hidden)]
    fn fail(error: Self::Error) -> Self;

    /// All the steps after a failure, for a call with nothing to do between them. Gives the wait,
    /// or the outcome to return.
    #[doc(hidden)]
    #[inline]
    fn settle(
        self,
        verdict: Verdict,
        engine: &mut Count,
        terms: &Terms<'_>,
        clock: impl Clock,
    ) -> Result<Nanos, Self> {
        let error = self.error();
        let failure = Failure::of(&error).verdict(verdict);
        engine.retry_or_return(terms, error, clock, &failure).map_err(Self::fail)
    }
}

#[diagnostic::do_not_recommend]
impl<T, E> Outcome for Result<T, E> {
    type Value = T;
    type Error = E;

    #[inline]
    fn error(self) -> E {
        match self {
            Ok(_) => unreachable!("a success has no error"),
            Err(error) => error,
        }
    }

    #[inline]
    fn view(&self) -> Result<&T, &E> {
        self.as_ref()
    }

    #[inline]
    fn fail(error: E) -> Self {
        Err(error)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Outcome for Option<T> {
    type Value = T;
    type Error = ();

    #[inline]
    fn error(self) {}

    #[inline]
    fn view(&self) -> Result<&T, &()> {
        self.as_ref().ok_or(&())
    }

    #[inline]
    fn fail((): ()) -> Self {
        None
    }
}
