//! A failed attempt, as the keys describe it. Each key adds one call to the builder.

use core::any::type_name;
use core::fmt::Display;

use super::Outcome;
#[cfg(target_has_atomic = "ptr")]
use crate::Budget;
use crate::Verdict;
use crate::events::Subject;

pub struct Failure<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) verdict: Verdict,
    pub(super) expired: bool,
    pub(super) cancelled: bool,
    #[cfg(target_has_atomic = "ptr")]
    budget: Option<&'a Budget>,
}

impl<'a> Failure<'a> {
    #[inline(always)]
    pub fn of_error<E>(function: &'static str, _: &E) -> Self {
        Self {
            subject: Subject { function, error_type: type_name::<E>(), text: None },
            verdict: Verdict::Retry,
            expired: false,
            cancelled: false,
            #[cfg(target_has_atomic = "ptr")]
            budget: None,
        }
    }

    /// With `when_ok`, a value can be the failure.
    #[inline]
    pub fn of_outcome<R: Outcome>(function: &'static str, outcome: &R) -> Self {
        match outcome.view() {
            Ok(value) => Self::of_error(function, value),
            Err(error) => Self::of_error(function, error),
        }
    }

    /// No key has anything to say against a retry as scheduled.
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        matches!(self, Self { verdict: Verdict::Retry, expired: false, cancelled: false, .. })
    }

    #[inline]
    pub fn verdict(self, verdict: Verdict) -> Self {
        Self { verdict, ..self }
    }

    #[inline]
    pub fn expired(self, expired: bool) -> Self {
        Self { expired, ..self }
    }

    #[inline]
    pub fn cancelled(self, cancelled: bool) -> Self {
        Self { cancelled, ..self }
    }

    #[inline]
    pub fn text(mut self, error: Option<&'a impl Loggable>) -> Self {
        self.subject.text = error.map(Loggable::text);
        self
    }
}

#[cfg(target_has_atomic = "ptr")]
impl<'a> Failure<'a> {
    #[inline]
    pub fn budget(self, budget: &'a Budget) -> Self {
        Self { budget: Some(budget), ..self }
    }

    #[inline]
    pub(super) fn take_token(&self) -> bool {
        self.budget.is_none_or(Budget::take)
    }

    pub(super) fn refund_token(&self) {
        if let Some(budget) = self.budget {
            budget.refund();
        }
    }
}

/// Without compare-and-swap there is no `Budget`.
#[cfg(not(target_has_atomic = "ptr"))]
impl Failure<'_> {
    pub(super) fn take_token(&self) -> bool {
        true
    }

    pub(super) fn refund_token(&self) {}
}

#[cfg(target_has_atomic = "ptr")]
#[inline(always)]
pub fn budget(budget: &Budget) -> &Budget {
    budget
}

#[cfg(target_has_atomic = "ptr")]
#[inline]
pub fn earn(budget: &Budget) {
    budget.earn();
}

#[diagnostic::on_unimplemented(
    message = "`log_error` needs an error that implements `Display`, and `{Self}` does not",
    label = "implement `Display` for the error, or remove this key"
)]
pub trait Loggable {
    fn text(&self) -> &dyn Display;
}

#[diagnostic::do_not_recommend]
impl<E: Display> Loggable for E {
    fn text(&self) -> &dyn Display {
        self
    }
}
