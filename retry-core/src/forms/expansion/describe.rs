//! The text of an error, for `log_error`.

use core::error::Error;
use core::fmt::Display;
use core::ops::Deref;

use crate::events::Text;

/// `describe(error).text()` is the most that the error's type can tell `log_error`. Method lookup
/// goes down these three until it finds one whose bounds hold.
pub fn describe<E>(error: &E) -> AnError<'_, E> {
    AnError(APointer(AnyText(error)))
}

pub struct AnError<'a, E>(APointer<'a, E>);
pub struct APointer<'a, E>(AnyText<'a, E>);
pub struct AnyText<'a, E>(&'a E);

impl<'a, E: Error> AnError<'a, E> {
    pub fn text(&self) -> Text<'a> {
        let error = self.0.0.0;
        Text { message: error, cause: error.source() }
    }
}

impl<'a, E: Display + Deref<Target: Error>> APointer<'a, E> {
    pub fn text(&self) -> Text<'a> {
        let error = self.0.0;
        Text { message: error, cause: E::Target::source(error) }
    }
}

impl<'a, E> AnyText<'a, E> {
    pub fn text(&self) -> Text<'a>
    where
        E: Loggable,
    {
        Text { message: self.0.message(), cause: None }
    }
}

impl<'a, E> Deref for AnError<'a, E> {
    type Target = APointer<'a, E>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, E> Deref for APointer<'a, E> {
    type Target = AnyText<'a, E>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[diagnostic::on_unimplemented(
    message = "`log_error` needs an error that implements `Display`, and `{Self}` does not",
    label = "implement `Display` for the error, or remove this key"
)]
pub trait Loggable {
    fn message(&self) -> &dyn Display;
}

#[diagnostic::do_not_recommend]
impl<E: Display> Loggable for E {
    fn message(&self) -> &dyn Display {
        self
    }
}
