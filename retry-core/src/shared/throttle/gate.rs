//! Gives the turns of the pace to the waiters in the line. It reads no clock and takes no lock.

use core::task::Waker;
use std::vec::Vec;

use super::line::{GRACE, Line, Ticket, Waiter};
use super::pace::{Pace, Pass};
use crate::time::nanos::Nanos;

/// Waiters set their timers again once the rate is this many times what they reckoned with.
const STALE_RATE: f64 = 8.0;

#[derive(Debug)]
pub(crate) enum Turn {
    Go(Pass),
    /// Poll again when woken, or after this long, which is not zero.
    Wait(Nanos),
    QuotaSpent,
}

/// What a call remembers between polls.
pub(super) struct Claim {
    /// `None` until it has to wait, and once it has left.
    pub(super) ticket: Option<Ticket>,
    pub(super) tries: Option<u32>,
}

/// What must wait until the lock is released, since waking or dropping a waker can run any code.
#[derive(Default)]
pub(super) struct Deferred {
    pub(super) to_wake: Vec<Waker>,
    to_drop: Option<Waiter>,
}

pub(super) struct Gate {
    pub(super) pace: Pace,
    pub(super) line: Line,
    /// The lowest rate by which a waiter may have set its timer.
    reckoned_rate: f64,
}

impl Gate {
    pub(super) const fn new(pace: Pace) -> Self {
        Self { pace, line: Line::new(), reckoned_rate: f64::INFINITY }
    }

    pub(super) fn poll(
        &mut self,
        claim: &mut Claim,
        waker: &Waker,
        now: Nanos,
        later: &mut Deferred,
    ) -> Turn {
        let has_waited = claim.ticket.is_some();
        let ticket = *claim.ticket.get_or_insert_with(|| self.line.next_ticket());
        self.line.pass_over_absent(ticket, now, &mut later.to_wake);
        if self.line.is_empty() {
            self.pace.idle_until(now);
            self.reckoned_rate = f64::INFINITY;
        }

        let ahead = self.line.ahead_of(ticket);
        if ahead == 0 && self.pace.wait(0, now) == 0 {
            self.leave(claim, now, later);
            let pass = self.pace.take_turn(now, has_waited);
            self.renew_stale_timers(now, later);
            return Turn::Go(pass);
        }
        if is_spent(claim.tries, self.pace.spent_tries()) {
            self.leave(claim, now, later);
            return Turn::QuotaSpent;
        }

        // Only the first needs its timer. The others are woken before theirs, unless one is absent.
        let wait = self.pace.wait(ahead, now).saturating_add(if ahead == 0 { 0 } else { GRACE });
        let expected = now.saturating_add(wait);
        let waiter = Waiter { waker: waker.clone(), expected, tries: claim.tries };
        later.to_drop = self.line.wait(ticket, waiter);
        self.reckoned_rate = self.reckoned_rate.min(self.pace.rate());
        Turn::Wait(wait)
    }

    pub(super) fn leave(&mut self, claim: &mut Claim, now: Nanos, later: &mut Deferred) {
        if let Some(ticket) = claim.ticket.take() {
            later.to_drop = self.line.leave(ticket, now, &mut later.to_wake);
        }
    }

    pub(super) fn refused(&mut self, pass: Pass, hint: Nanos, now: Nanos, later: &mut Deferred) {
        let before = self.pace.spent_tries();
        self.pace.refused(pass, hint, now);
        let spent = self.pace.spent_tries();
        if spent > before {
            self.line.call_each(|waiter| is_spent(waiter.tries, spent), now, &mut later.to_wake);
        }
    }

    /// Timers set at a far lower rate would leave the line standing behind an absent waiter.
    fn renew_stale_timers(&mut self, now: Nanos, later: &mut Deferred) {
        if self.pace.rate() > self.reckoned_rate * STALE_RATE {
            self.reckoned_rate = self.pace.rate();
            self.line.call_each(|_| true, now, &mut later.to_wake);
        }
    }
}

fn is_spent(tries: Option<u32>, spent_tries: u32) -> bool {
    tries.is_some_and(|tries| tries.max(1) <= spent_tries)
}
