//! What the output of `#[derive(Transient)]` calls. Not part of the public API.
//!
//! A method call on `&&&Field` takes the impl with the most references that fits the field's type.

use core::error::Error;
use core::marker::PhantomData;
use core::ops::Deref;

use super::causes;
use super::chain::Link;
use super::predicate::Transient;
use crate::Verdict;

#[derive(Debug)]
pub struct Field<'a, T: ?Sized>(pub &'a T);

impl<T: ?Sized> Clone for Field<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Field<'_, T> {}

/// In place of the verdict of a field that is neither `Transient` nor an error.
#[derive(Debug)]
pub struct NoVerdict<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> From<NoVerdict<T>> for Verdict {
    fn from(_: NoVerdict<T>) -> Self {
        Self::Stop
    }
}

pub trait Judge {
    type Outcome;
    fn judge(self) -> Self::Outcome;
}

impl<T: Transient + ?Sized> Judge for &&&Field<'_, T> {
    type Outcome = Verdict;
    fn judge(self) -> Verdict {
        self.0.verdict()
    }
}

impl<T: AsLink + ?Sized> Judge for &&Field<'_, T> {
    type Outcome = Verdict;
    fn judge(self) -> Verdict {
        causes::verdict(self.0.as_link())
    }
}

/// Such as `eyre::Report`, which is no error itself.
impl<T: Deref<Target: AsLink> + ?Sized> Judge for &Field<'_, T> {
    type Outcome = Verdict;
    fn judge(self) -> Verdict {
        causes::verdict(T::deref(self.0).as_link())
    }
}

impl<T: ?Sized> Judge for Field<'_, T> {
    type Outcome = NoVerdict<T>;
    fn judge(self) -> NoVerdict<T> {
        NoVerdict(PhantomData)
    }
}

pub trait Causes<'a> {
    fn causes(self) -> Option<&'a Link>;
}

impl<'a, T: AsLink + ?Sized> Causes<'a> for &&&Field<'a, T> {
    fn causes(self) -> Option<&'a Link> {
        Some(self.0.as_link())
    }
}

impl<'a, T: Deref<Target: AsLink + 'a> + ?Sized> Causes<'a> for &&Field<'a, T> {
    fn causes(self) -> Option<&'a Link> {
        Some(T::deref(self.0).as_link())
    }
}

impl<'a, T: ?Sized> Causes<'a> for &Field<'a, T> {
    fn causes(self) -> Option<&'a Link> {
        None
    }
}

pub trait AsLink {
    fn as_link(&self) -> &Link;
}

macro_rules! is_a_link {
    ($($(<$parameter:ident>)? for $error:ty),*) => {$(
        impl$(<$parameter: Error + 'static>)? AsLink for $error {
            fn as_link(&self) -> &Link {
                self
            }
        }
    )*};
}

is_a_link!(<E> for E, for dyn Error, for dyn Error + Send, for dyn Error + Send + Sync);

#[diagnostic::on_unimplemented(
    message = "this source is neither `Transient` nor an error",
    label = "its verdict is needed",
    note = "derive `Transient` for it, or mark the variant `#[transient]` or `#[permanent]`"
)]
pub trait IsVerdict: Into<Verdict> {}

#[diagnostic::do_not_recommend]
impl IsVerdict for Verdict {}

pub fn of_cause(outcome: impl IsVerdict) -> Verdict {
    outcome.into()
}

/// The verdict of a variant marked `#[transient]`.
pub fn retried(of_field: Verdict, field: Option<&Link>) -> Verdict {
    match of_field {
        Verdict::Stop => Verdict::from(!field.is_some_and(causes::is_rejected)),
        hint => hint,
    }
}
