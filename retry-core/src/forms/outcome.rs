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

    /// A success stays whole, ready to be returned.
    #[doc(hidden)]
    fn split(self) -> Result<Self, Self::Error>;
    #[doc(hidden)]
    fn view(&self) -> Result<&Self::Value, &Self::Error>;
    #[doc(hidden)]
    fn fail(error: Self::Error) -> Self;

    /// All the steps after an attempt, for a call with nothing to do between them. Gives the wait,
    /// or the outcome to return.
    #[doc(hidden)]
    #[inline]
    fn settle(
        self,
        verdict: Verdict,
        engine: &mut Count,
        terms: &dyn Fn() -> Terms<'static>,
        clock: impl Clock,
    ) -> Result<Nanos, Self> {
        match self.split() {
            Ok(success) if !engine.has_failed() => Err(success),
            Ok(success) => Err(engine.recovered(success, &terms())),
            Err(error) => {
                let failure = Failure::of(&error).verdict(verdict);
                engine.retry_or_return(&terms(), error, clock, &failure).map_err(Self::fail)
            }
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T, E> Outcome for Result<T, E> {
    type Value = T;
    type Error = E;

    #[inline]
    fn split(self) -> Result<Self, E> {
        match self {
            Ok(_) => Ok(self),
            Err(error) => Err(error),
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
    fn split(self) -> Result<Self, ()> {
        if self.is_some() { Ok(self) } else { Err(()) }
    }

    #[inline]
    fn view(&self) -> Result<&T, &()> {
        self.as_ref().ok_or(&())
    }

    #[inline]
    fn fail((): ()) -> Self {
        None
    }
}
