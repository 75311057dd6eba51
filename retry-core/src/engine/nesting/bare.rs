//! Without `std` there is no thread-local, so no function encloses another.

use core::time::Duration;

use super::Usage;
use crate::time::HostInstant;
use crate::time::nanos::Nanos;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits;

impl Limits {
    pub(crate) fn new(_: Option<u32>, _: Option<(HostInstant, Duration)>) -> Self {
        Self
    }

    pub(crate) fn apply<R>(&mut self, f: impl FnOnce() -> R) -> (R, Usage) {
        (f(), Usage::default())
    }
}

/// What a call finds around it when an attempt has failed.
pub(crate) struct Surroundings;

impl Surroundings {
    pub(crate) const NONE: Self = Self;

    pub(crate) fn exist() -> bool {
        false
    }

    pub(crate) fn current() -> Self {
        Self
    }

    pub(crate) fn tries_spent(&self) -> bool {
        false
    }

    pub(crate) fn time_left(&self) -> Option<Nanos> {
        Some(Nanos::MAX)
    }

    pub(crate) fn draw(&self, _: u64) -> Option<u64> {
        None
    }

    pub(crate) fn note_retry(
        &self,
        _: &crate::events::Subject<'_>,
        _: u32,
        _: Nanos,
        _: bool,
    ) -> Nanos {
        0
    }
}
