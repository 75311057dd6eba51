//! The engine of a call that has only its failures to remember. It takes a third less memory for
//! a task that is waiting.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use super::call::{Engine, Hook, Stop, Wait};
use super::decide::Tally;
use super::failure::Failure;
use super::terms::Terms;
use crate::info::GiveUpInfo;
use crate::shared::Shared;
use crate::time::Clock;
use crate::time::nanos::Nanos;

/// Each method is that of [`Engine`].
pub struct Count(u32);

impl Count {
    pub const START: Self = Self(0);

    #[inline]
    fn engine<I>(&self) -> Engine<I> {
        Engine { tally: Tally { failures: self.0, ..Tally::default() }, stopwatch: None }
    }

    #[inline]
    pub fn attempt(&self) -> u32 {
        self.engine::<()>().attempt()
    }

    #[inline]
    pub fn succeeded(&self, shared: Shared<'_>) {
        self.engine::<()>().succeeded(shared);
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.0 != 0
    }

    #[cold]
    #[inline(never)]
    pub fn recovered(&self, terms: &Terms<'_>) {
        self.engine::<()>().recovered(terms);
    }

    /// `recovered`. The outcome passes through, or every success would pay for a register to hold it.
    #[cold]
    #[inline(never)]
    pub fn recovered_with<R>(&self, outcome: R, terms: &Terms<'_>) -> R {
        self.recovered(terms);
        outcome
    }

    #[inline(never)]
    pub fn failed(
        &mut self,
        terms: &Terms<'_>,
        clock: impl Clock,
        failure: &Failure<'_>,
    ) -> Result<Wait, Stop> {
        self.grant_or_stop(terms, clock, failure)
    }

    #[inline(always)]
    fn grant_or_stop(
        &mut self,
        terms: &Terms<'_>,
        clock: impl Clock,
        failure: &Failure<'_>,
    ) -> Result<Wait, Stop> {
        let mut engine = self.engine();
        let next = engine.grant_or_stop(terms, clock, failure);
        self.0 = engine.tally.failures;
        next
    }

    /// `failed`, and `give_up` if it comes to that. It takes the error with it, so that the path of
    /// success saves no register for that.
    #[inline(never)]
    pub(crate) fn retry_or_return<E>(
        &mut self,
        terms: &Terms<'_>,
        error: E,
        clock: impl Clock,
        failure: &Failure<'_>,
    ) -> Result<Nanos, E> {
        self.grant_or_stop(terms, clock, failure).map(|wait| wait.to_sleep).map_err(|stop| {
            self.give_up(terms, stop, failure);
            error
        })
    }

    #[inline]
    pub fn confirm(
        &self,
        terms: &Terms<'_>,
        clock: impl Clock,
        wait: Wait,
        hook: Hook,
    ) -> Result<(), Stop> {
        self.engine().confirm(terms, clock, wait, hook)
    }

    #[cold]
    #[inline(never)]
    pub fn give_up(&self, terms: &Terms<'_>, stop: Stop, failure: &Failure<'_>) -> GiveUpInfo {
        self.engine::<()>().give_up(terms, stop, failure)
    }
}
