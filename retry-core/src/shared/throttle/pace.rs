//! How far apart attempts go, learnt from refusals. It reads no clock.

use crate::time::nanos::{MILLISECOND, Nanos};

const SECOND: Nanos = 1_000 * MILLISECOND;

/// Attempts a second, before anything is known.
const FIRST_RATE: f64 = 10.0;
/// A turn taken this late does not delay the next, as timers are coarser than a fast pace.
const TIMER_SLACK: Nanos = 4 * MILLISECOND;
const LONGEST_PROBE_PAUSE: Nanos = 30 * SECOND;
/// Quotas that renew each minute are common, and are not spent.
const SPENT_AFTER: Nanos = 60 * SECOND;
const FORGET_AFTER: Nanos = 120 * SECOND;

/// Says when an attempt was let through. The default is for one that was not paced.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pass {
    /// Counts from 1.
    number: u64,
    sent: Nanos,
}

pub(super) struct Pace {
    rate: f64,
    ceiling: f64,
    plateau: f64,
    next_turn: Nanos,
    passes: u64,
    run: Option<Run>,
    refused_probes: u32,
    refused_since: Nanos,
}

/// The attempts between one slowing down and the next.
#[derive(Clone, Copy)]
struct Run {
    began: Nanos,
    first_pass: u64,
    hint: Nanos,
    latency: Nanos,
}

impl Pace {
    pub(super) const fn new(ceiling: f64) -> Self {
        Self {
            rate: ceiling,
            ceiling,
            plateau: 0.0,
            next_turn: 0,
            passes: 0,
            run: None,
            refused_probes: 0,
            refused_since: 0,
        }
    }

    pub(super) fn rate(&self) -> f64 {
        self.rate
    }

    pub(super) fn is_learning(&self) -> bool {
        self.run.is_some()
    }

    /// When the turn after `ahead` others is due, if nothing changes.
    pub(super) fn turn(&self, ahead: u64) -> Nanos {
        self.next_turn.saturating_add(nanos(ahead as f64 / self.rate))
    }

    pub(super) fn wait_behind(&self, ahead: u64, now: Nanos) -> Nanos {
        self.next_turn.saturating_sub(now).saturating_add(nanos(ahead as f64 / self.rate))
    }

    /// Notes that nobody wanted a turn until `now`, which earns no burst.
    pub(super) fn idle_until(&mut self, now: Nanos) {
        let is_calm =
            |run: Run| now.saturating_sub(run.began.saturating_add(run.hint)) >= FORGET_AFTER;
        if self.next_turn <= now && self.run.is_some_and(is_calm) {
            *self = Self { passes: self.passes, ..Self::new(self.ceiling) };
        }
        self.next_turn = self.next_turn.max(now);
    }

    pub(super) fn take_turn(&mut self, now: Nanos, waited: bool) -> Pass {
        self.passes += 1;
        self.next_turn = self.next_turn.max(now.saturating_sub(TIMER_SLACK));
        self.next_turn = self.turn(1);
        if let Some(run) = self.run.filter(|_| waited) {
            let distance = (self.rate / self.plateau).ln().abs();
            let patience =
                20.0 + self.rate * seconds(run.hint.saturating_mul(3).saturating_add(run.latency));
            let step = ((distance + 0.01) / patience).min(1.0 / (10.0 + self.rate * 0.25));
            self.rate = (self.rate * (1.0 + step)).min(self.ceiling);
        }
        Pass { number: self.passes, sent: now }
    }

    pub(super) fn answered(&mut self, pass: Pass) {
        if self.run.is_some_and(|run| pass.number >= run.first_pass) {
            self.refused_probes = 0;
        }
    }

    pub(super) fn refused(&mut self, pass: Pass, hint: Nanos, now: Nanos) {
        self.next_turn = self.next_turn.max(now.saturating_add(hint));
        let latency = if pass.number == 0 { 0 } else { now.saturating_sub(pass.sent) };
        match self.run {
            None => {
                self.rate = if self.ceiling.is_finite() { self.ceiling / 2.0 } else { FIRST_RATE }
            }
            Some(run) if pass.number < run.first_pass => return,
            Some(run) if pass.number == run.first_pass => {
                if self.refused_probes == 0 {
                    self.refused_since = run.began;
                }
                self.refused_probes = self.refused_probes.saturating_add(1);
                let pause = (now - run.began).saturating_mul(2).min(LONGEST_PROBE_PAUSE);
                self.next_turn = self.next_turn.max(now.saturating_add(pause));
            }
            Some(run) => {
                let taken = (pass.number - run.first_pass) as f64 / seconds(pass.sent - run.began);
                self.plateau = self.rate * 0.95;
                self.rate = (taken * self.rate).sqrt().min(self.rate * 0.92);
                self.refused_probes = 0;
            }
        }
        self.next_turn = self.next_turn.max(now.saturating_add(nanos(1.0 / self.rate)));
        self.run = Some(Run { began: now, first_pass: self.passes + 1, hint, latency });
    }

    /// Calls with at most this many tries should give up.
    pub(super) fn spent_tries(&self) -> u32 {
        let is_long = |run: Run| run.began - self.refused_since >= SPENT_AFTER;
        if self.run.is_some_and(is_long) { self.refused_probes } else { 0 }
    }
}

fn seconds(time: Nanos) -> f64 {
    time as f64 / SECOND as f64
}

fn nanos(seconds: f64) -> Nanos {
    (seconds * SECOND as f64).ceil() as Nanos
}
