//! A failed attempt, as a form describes it. Each key adds one call to the builder.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use core::any::type_name;

use crate::events::{Subject, Text};
use crate::info::Verdict;

/// A time limit that can drop an attempt.
#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    Timeout,
    Deadline,
}

pub struct Failure<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) verdict: Verdict,
    pub(super) dropped_by: Option<Limit>,
    pub(super) cancelled: bool,
    pub(super) progressed: bool,
}

impl<'a> Failure<'a> {
    #[inline]
    pub fn of<E>(_: &E) -> Self {
        Self::of_type(type_name::<E>())
    }

    #[inline]
    pub(crate) const fn of_type(error_type: &'static str) -> Self {
        Self {
            subject: Subject { error_type, text: None },
            verdict: Verdict::Retry,
            dropped_by: None,
            cancelled: false,
            progressed: false,
        }
    }

    #[inline]
    pub fn text(mut self, text: Option<Text<'a>>) -> Self {
        self.subject.text = text;
        self
    }

    #[inline]
    pub fn verdict(self, verdict: Verdict) -> Self {
        Self { verdict, ..self }
    }

    #[inline]
    pub fn dropped_by(self, dropped_by: Option<Limit>) -> Self {
        Self { dropped_by, ..self }
    }

    #[inline]
    pub fn cancelled(self, cancelled: bool) -> Self {
        Self { cancelled, ..self }
    }

    #[inline]
    pub fn progressed(self, progressed: bool) -> Self {
        Self { progressed, ..self }
    }

    /// The server's hint, if it asked us to slow down.
    pub(super) fn refusal(&self) -> Option<core::time::Duration> {
        match self.verdict {
            Verdict::After(hint) => Some(hint),
            _ => None,
        }
    }
}
