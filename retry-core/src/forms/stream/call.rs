//! A stream as the engine sees it: one call, whose attempts are its openings.

use crate::engine::{Engine, Failure, Policy, Terms};
use crate::time::nanos::Nanos;
use crate::time::{Host, HostInstant};

pub(super) struct Call<C> {
    pub(super) policy: Policy,
    pub(super) cursor: C,
    name: &'static str,
    opened_at: C,
    /// `None` before the first opening, from which `max_elapsed` counts.
    engine: Option<Engine<HostInstant>>,
    /// A failure was retried, and no recovery has been logged since.
    is_recovering: bool,
}

impl<C: Clone + PartialEq> Call<C> {
    pub(super) fn new(policy: Policy, name: &'static str, cursor: C) -> Self {
        Self { policy, opened_at: cursor.clone(), cursor, name, engine: None, is_recovering: false }
    }

    /// Gives the cursor to open from.
    #[cold]
    pub(super) fn admit(&mut self) -> C {
        let (engine, terms) = self.engine();
        engine.admit(&terms, Host);
        self.opened_at.clone_from(&self.cursor);
        self.cursor.clone()
    }

    #[inline]
    pub(super) fn handed_out(&mut self) {
        if self.is_recovering && self.has_moved() {
            self.succeeded();
        }
    }

    #[cold]
    pub(super) fn succeeded(&mut self) {
        if core::mem::take(&mut self.is_recovering) {
            let (engine, terms) = self.engine();
            engine.recovered(&terms);
        }
    }

    /// Gives how long to sleep, or `None` to give up.
    #[cold]
    pub(super) fn failed(&mut self, failure: Failure<'_>) -> Option<Nanos> {
        let failure = failure.progressed(self.has_moved());
        let (engine, terms) = self.engine();
        let next = engine.failed(&terms, Host, &failure);
        let wait = next.map_err(|stop| engine.give_up(&terms, stop, &failure)).ok();
        self.is_recovering = wait.is_some();
        wait.map(|wait| wait.to_sleep)
    }

    fn has_moved(&self) -> bool {
        self.cursor != self.opened_at
    }

    fn engine(&mut self) -> (&mut Engine<HostInstant>, Terms<'static>) {
        let terms = Terms::new(self.policy, self.name);
        (self.engine.get_or_insert_with(|| Engine::start(&terms, Host)), terms)
    }
}
