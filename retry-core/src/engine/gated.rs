//! The engine of a call with a throttle, a breaker or a hedge: it asks them before an attempt, and
//! tells them after.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use core::ops::{Deref, DerefMut, Sub};
use core::task::Waker;
use core::time::Duration;

use super::call::{Engine, Stop, Wait};
use super::failure::Failure;
use super::scope;
use super::terms::Terms;
use crate::info::{Reason, Verdict};
use crate::shared::{Breaker, Pass, Place, Shared, Start, Streak, Throttle, Turn};
use crate::time::Clock;
use crate::time::nanos::{MILLISECOND, NEVER, Nanos, nanos};

/// A call that waits for a breaker looks again after one to three times this, at random, so that
/// the waiters do not all return together.
const BREAKER_LOOK: Nanos = 250 * MILLISECOND;

pub struct Gated<I> {
    engine: Engine<I>,
    /// The default, unless the attempt had to take a turn.
    pass: Pass,
    streak: Streak,
    duplicates: u32,
    race_began: Option<Start>,
}

pub(crate) enum Admission {
    Go,
    /// Ask again after this long, or when woken.
    Wait(Nanos),
}

/// A call's place at the throttle, and when it stops waiting there.
#[derive(Default)]
pub(crate) struct Queue<'a>(Option<(Place<'a>, Nanos)>);

impl<I: Copy + Sub<Output = Duration>> Gated<I> {
    #[inline]
    pub fn start(terms: &Terms<'_>, clock: impl Clock<Instant = I>) -> Self {
        let engine = Engine::start(terms, clock);
        let (pass, streak) = Default::default();
        Self { engine, pass, streak, duplicates: 0, race_began: None }
    }

    /// Whether the attempt may go with no more ado, as it may while the server is healthy.
    #[inline]
    pub fn admit_at_once(&mut self, shared: Shared<'_>) -> bool {
        self.pass = Pass::default();
        is_healthy(shared)
    }

    /// Otherwise: the breaker, a turn from the throttle, and the breaker again.
    pub(crate) fn admit_in_turn<'a>(
        &mut self,
        terms: &Terms<'a>,
        clock: impl Clock<Instant = I>,
        queue: &mut Queue<'a>,
        waker: &Waker,
        cancelled: bool,
    ) -> Result<Admission, Reason> {
        let Shared { throttle, breaker, .. } = terms.shared;
        let now = self.engine.now(clock);
        let end = self.engine.time_left(terms, now).map_or(0, |left| now.saturating_add(left));
        let wait = |wait: Nanos, until: Nanos, reason| match until.saturating_sub(now) {
            _ if cancelled => Err(Reason::Cancelled),
            0 => Err(reason),
            left => Ok(Admission::Wait(wait.min(left))),
        };
        let wait_for_breaker = || match terms.policy.unlimited {
            false => Err(Reason::BreakerOpen),
            true if scope::skips_waits() => Ok(Admission::Go),
            true => wait(BREAKER_LOOK + clock.draw(2 * BREAKER_LOOK), end, Reason::BreakerOpen),
        };

        if queue.0.is_none() && !breaker.is_none_or(Breaker::would_pass) {
            return wait_for_breaker();
        }
        if let Some(throttle) = throttle.filter(|_| !scope::skips_waits()) {
            let (place, until) = queue.0.get_or_insert_with(|| {
                // Waiting longer, an overloaded queue would send only calls about to expire.
                let half_way =
                    if terms.deadline == NEVER { NEVER } else { terms.deadline / 2 + now / 2 };
                (throttle.queue(terms.policy.limited_tries()), end.min(half_way))
            });
            match place.poll(waker) {
                Turn::Go(pass) => (self.pass, queue.0) = (pass, None),
                Turn::Wait(longest) => return wait(longest, *until, Reason::Throttled),
                Turn::QuotaSpent => return Err(Reason::Throttled),
            }
        }
        if breaker.is_none_or(Breaker::pass) { Ok(Admission::Go) } else { wait_for_breaker() }
    }

    #[inline]
    pub fn succeeded(&self, shared: Shared<'_>) {
        self.engine.succeeded(shared);
        if let Some(breaker) = shared.breaker {
            breaker.answered();
        }
        if let Some(throttle) = shared.throttle {
            throttle.answered(&self.pass);
        }
        self.end_race(shared);
    }

    #[inline(never)]
    pub fn failed(
        &mut self,
        terms: &Terms<'_>,
        clock: impl Clock<Instant = I>,
        failure: &Failure<'_>,
    ) -> Result<Wait, Stop> {
        let is_answer = failure.dropped_by.is_none() && self.note_answer(terms, failure.verdict);
        if let (Some(breaker), false) = (terms.shared.breaker, is_answer) {
            breaker.failed(&mut self.streak);
        }
        self.end_race(terms.shared);
        self.engine.failed(terms, clock, failure)
    }
}

impl<I> Gated<I> {
    /// Counts the duplicates too, so that each attempt has a number of its own.
    #[inline]
    pub fn attempt(&self) -> u32 {
        self.engine.attempt().saturating_add(self.duplicates)
    }

    /// If `verdict` is on a refusal or a permanent error, tells those that learn from an answer.
    pub(crate) fn note_answer(&self, terms: &Terms<'_>, verdict: Verdict) -> bool {
        let refusal = match verdict {
            Verdict::Stop => None,
            Verdict::After(hint) => Some(nanos(hint).min(terms.policy.longest_hint())),
            Verdict::Retry | Verdict::Exactly(_) => return false,
        };
        if let Some(breaker) = terms.shared.breaker {
            breaker.answered();
        }
        // A hint that a test skips must not pause the tests beside it.
        let throttle = terms.shared.throttle.filter(|_| !scope::skips_waits());
        match (throttle, refusal) {
            (Some(throttle), Some(hint)) => throttle.refused(self.pass, hint),
            (Some(throttle), None) => throttle.answered(&self.pass),
            (None, _) => {}
        }
        true
    }

    /// Notes an original attempt, and gives the time after which it may get a duplicate.
    pub(crate) fn begin_race(&mut self, shared: Shared<'_>) -> Option<Duration> {
        let hedge = shared.hedge?;
        self.race_began = hedge.original();
        hedge.delay()
    }

    #[inline]
    fn end_race(&self, shared: Shared<'_>) {
        if let (Some(hedge), Some(began)) = (shared.hedge, self.race_began) {
            hedge.ended(began);
        }
    }

    /// Whether the duplicate goes. It would only add to the load of a server in trouble.
    pub(crate) fn admit_duplicate(&mut self, shared: Shared<'_>) -> bool {
        let goes = is_healthy(shared) && shared.hedge.is_some_and(|hedge| hedge.duplicate());
        self.duplicates = self.duplicates.saturating_add(goes.into());
        goes
    }
}

#[inline]
fn is_healthy(shared: Shared<'_>) -> bool {
    !shared.throttle.is_some_and(Throttle::is_pacing)
        && !shared.breaker.is_some_and(Breaker::is_open)
}

/// The verdict on a race that both attempts lost: the original's, with the longer hint.
pub(crate) fn longer_hint(original: Verdict, duplicate: Verdict) -> Verdict {
    let hint = |verdict| match verdict {
        Verdict::After(hint) | Verdict::Exactly(hint) => Some(hint),
        Verdict::Stop | Verdict::Retry => None,
    };
    if original != Verdict::Stop && hint(duplicate) > hint(original) { duplicate } else { original }
}

impl<I> Deref for Gated<I> {
    type Target = Engine<I>;

    #[inline]
    fn deref(&self) -> &Engine<I> {
        &self.engine
    }
}

impl<I> DerefMut for Gated<I> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Engine<I> {
        &mut self.engine
    }
}
