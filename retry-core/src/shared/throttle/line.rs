//! Who waits for a turn, in order of arrival. It reads no clock and wakes nobody itself.
//!
//! A future may stop being polled at any time without being dropped, so no waiter can rely on
//! another. Each says when it will look again, and the others pass over one that is overdue. It
//! keeps its ticket, and with that its place, for when it returns.

use core::task::Waker;
use std::collections::BTreeMap;
use std::vec::Vec;

use crate::time::nanos::{MILLISECOND, Nanos};

/// How late a waiter may be before it is passed over.
pub(super) const GRACE: Nanos = 20 * MILLISECOND;

pub(super) type Ticket = u64;

pub(super) struct Waiter {
    pub(super) waker: Waker,
    /// When its timer rings, or when it was woken.
    pub(super) expected: Nanos,
    pub(super) tries: Option<u32>,
}

impl Waiter {
    fn call(&mut self, now: Nanos, to_wake: &mut Vec<Waker>) {
        // Otherwise it is on its way, and a second call would extend its grace.
        if self.expected > now {
            self.expected = now;
            to_wake.push(self.waker.clone());
        }
    }
}

pub(super) struct Line {
    waiters: BTreeMap<Ticket, Waiter>,
    tickets: Ticket,
}

impl Line {
    pub(super) const fn new() -> Self {
        Self { waiters: BTreeMap::new(), tickets: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.waiters.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiters.is_empty()
    }

    pub(super) fn next_ticket(&mut self) -> Ticket {
        self.tickets += 1;
        self.tickets
    }

    /// At most how many are ahead of `ticket`. Zero is exact.
    pub(super) fn ahead_of(&self, ticket: Ticket) -> u64 {
        let first = self.waiters.first_key_value().map_or(ticket, |(first, _)| *first);
        ticket.saturating_sub(first).min(self.waiters.len() as u64)
    }

    /// Gives the entry that this replaces.
    pub(super) fn wait(&mut self, ticket: Ticket, waiter: Waiter) -> Option<Waiter> {
        self.waiters.insert(ticket, waiter)
    }

    /// Calls the waiter behind, whose turn is now nearer than it reckoned.
    pub(super) fn leave(
        &mut self,
        ticket: Ticket,
        now: Nanos,
        to_wake: &mut Vec<Waker>,
    ) -> Option<Waiter> {
        let left = self.waiters.remove(&ticket)?;
        if let Some((_, behind)) = self.waiters.range_mut(ticket..).next() {
            behind.call(now, to_wake);
        }
        Some(left)
    }

    /// Takes out those at the front, up to `ticket`, that did not come when they were expected.
    pub(super) fn pass_over_absent(
        &mut self,
        ticket: Ticket,
        now: Nanos,
        to_wake: &mut Vec<Waker>,
    ) {
        let mut has_moved = false;
        while let Some(mut first) = self.waiters.first_entry().filter(|first| *first.key() < ticket)
        {
            if now.saturating_sub(first.get().expected) < GRACE {
                if has_moved {
                    first.get_mut().call(now, to_wake);
                }
                break;
            }
            // Waking it is harmless, and has its waker dropped outside the lock.
            to_wake.push(first.remove().waker);
            has_moved = true;
        }
    }

    pub(super) fn call_each(
        &mut self,
        is_due: impl Fn(&Waiter) -> bool,
        now: Nanos,
        to_wake: &mut Vec<Waker>,
    ) {
        for waiter in self.waiters.values_mut().filter(|waiter| is_due(waiter)) {
            waiter.call(now, to_wake);
        }
    }
}
