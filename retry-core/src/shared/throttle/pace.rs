//! When the next turn is due: it spaces attempts at the rate, and pauses after a refusal. It reads
//! no clock.

use super::rate::{Cost, Rate};
use crate::time::nanos::{MILLISECOND, Nanos};

const SECOND: Nanos = 1_000 * MILLISECOND;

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
    ceiling: f64,
    next_turn: Nanos,
    passes: u64,
    /// `None` until a refusal, and after a long calm.
    run: Option<Run>,
}

/// The attempts since the last slowing down. The first of them is its *probe*.
struct Run {
    rate: Rate,
    probe: u64,
    began: Nanos,
    /// The wait before the probe.
    pause: Nanos,
    cost: Cost,
    refused_probes: Option<Streak>,
}

#[derive(Clone, Copy)]
struct Streak {
    count: u32,
    since: Nanos,
}

impl Pace {
    pub(super) const fn new(ceiling: f64) -> Self {
        Self { ceiling, next_turn: 0, passes: 0, run: None }
    }

    /// Attempts a second, which is infinite while nothing holds them back.
    pub(super) fn rate(&self) -> f64 {
        self.run.as_ref().map_or(self.ceiling, |run| run.rate.per_second())
    }

    pub(super) fn is_learning(&self) -> bool {
        self.run.is_some()
    }

    /// The time until the turn that comes after `ahead` others, if nothing changes.
    pub(super) fn wait(&self, ahead: u64, now: Nanos) -> Nanos {
        self.next_turn.saturating_sub(now).saturating_add(self.time_for(ahead))
    }

    /// Notes that nobody wanted a turn until `now`, which earns no burst.
    pub(super) fn idle_until(&mut self, now: Nanos) {
        if self.next_turn <= now {
            self.next_turn = now;
            self.run.take_if(|run| (now - run.began).saturating_sub(run.pause) >= FORGET_AFTER);
        }
    }

    /// An attempt that did not wait was not held back, so it says nothing for a higher rate.
    pub(super) fn take_turn(&mut self, now: Nanos, has_waited: bool) -> Pass {
        let due = self.next_turn.max(now.saturating_sub(TIMER_SLACK));
        self.next_turn = due.saturating_add(self.time_for(1));
        if let Some(run) = self.run.as_mut().filter(|_| has_waited) {
            run.rate.climb(run.cost);
        }
        self.passes += 1;
        Pass { number: self.passes, sent: now }
    }

    pub(super) fn answered(&mut self, pass: Pass) {
        if let Some(run) = self.run.as_mut().filter(|run| pass.number >= run.probe) {
            run.refused_probes = None;
        }
    }

    /// Every hint pauses, but only a run's first refusal slows down: the rest were already sent.
    pub(super) fn refused(&mut self, pass: Pass, hint: Nanos, now: Nanos) {
        self.next_turn = self.next_turn.max(now.saturating_add(hint));
        if self.run.as_ref().is_some_and(|run| pass.number < run.probe) {
            return;
        }
        let latency = if pass.number == 0 { 0 } else { now.saturating_sub(pass.sent) };
        let cost = Cost { hint: seconds(hint), latency: seconds(latency) };
        let (rate, backoff, refused_probes) = match self.run.take() {
            None => (Rate::first(self.ceiling), 0, None),
            // The server takes nothing, which says that the pause was short, not that the rate is.
            Some(run) if pass.number == run.probe => {
                let Streak { count, since } =
                    run.refused_probes.unwrap_or(Streak { count: 0, since: now });
                let backoff = run.pause.saturating_add(latency).saturating_mul(2);
                let streak = Streak { count: count.saturating_add(1), since };
                (run.rate, backoff.min(LONGEST_PROBE_PAUSE), Some(streak))
            }
            Some(mut run) => {
                // A run pays for the pause after it, as in a fixed window that it has used up.
                let time = seconds(pass.sent - run.began) - run.cost.hint + cost.hint;
                run.rate.cut((pass.number - run.probe) as f64 / time);
                (run.rate, 0, None)
            }
        };
        let spacing = nanos(1.0 / rate.per_second());
        self.next_turn = self.next_turn.max(now.saturating_add(backoff.max(spacing)));
        let (probe, pause) = (self.passes + 1, self.next_turn - now);
        self.run = Some(Run { rate, probe, began: now, pause, cost, refused_probes });
    }

    /// For calls with at most this many tries, the quota is spent.
    pub(super) fn spent_tries(&self) -> u32 {
        let Some(Run { began, refused_probes: Some(streak), .. }) = self.run else { return 0 };
        if began - streak.since >= SPENT_AFTER { streak.count } else { 0 }
    }

    fn time_for(&self, turns: u64) -> Nanos {
        nanos(turns as f64 / self.rate())
    }
}

fn seconds(time: Nanos) -> f64 {
    time as f64 / SECOND as f64
}

/// The cast saturates.
fn nanos(seconds: f64) -> Nanos {
    (seconds * SECOND as f64).round() as Nanos
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn pacing() -> Pace {
        let mut pace = Pace::new(f64::INFINITY);
        pace.refused(Pass::default(), SECOND, 0);
        pace
    }

    fn send(pace: &mut Pace) -> Pass {
        pace.take_turn(pace.next_turn, true)
    }

    #[test]
    fn attempts_already_sent_pause_it_but_do_not_slow_it_again() {
        let mut pace = pacing();
        let passes: Vec<_> = (0..20).map(|_| send(&mut pace)).collect();
        let (before, now) = (pace.rate(), pace.next_turn);
        pace.refused(passes[18], 0, now);
        let after = pace.rate();
        pace.refused(passes[19], 5 * SECOND, now);
        pace.refused(Pass::default(), SECOND, now);
        assert!(after < before);
        assert_eq!((pace.rate(), pace.wait(0, now)), (after, 5 * SECOND));
    }

    #[test]
    fn only_attempts_that_waited_speed_it_up() {
        let mut pace = pacing();
        let before = pace.rate();
        pace.take_turn(SECOND, false);
        assert_eq!(pace.rate(), before);
        send(&mut pace);
        assert!(pace.rate() > before);
    }

    #[test]
    fn refused_probes_double_the_pause_and_spend_the_quota_until_one_is_answered() {
        let mut pace = pacing();
        let refuse = |_| {
            let probe = send(&mut pace);
            pace.refused(probe, SECOND, probe.sent);
            (pace.wait(0, probe.sent) / SECOND, pace.spent_tries())
        };
        let seen: Vec<_> = (0..7).map(refuse).collect();
        assert_eq!(seen, [(2, 0), (4, 0), (8, 0), (16, 0), (30, 0), (30, 6), (30, 7)]);

        pace.answered(Pass::default());
        assert_eq!(pace.spent_tries(), 7);
        let probe = send(&mut pace);
        pace.answered(probe);
        assert_eq!(pace.spent_tries(), 0);
    }

    #[test]
    fn an_endless_hint_does_not_overflow() {
        let mut pace = pacing();
        let probe = send(&mut pace);
        pace.refused(probe, Nanos::MAX, 2 * SECOND);
        assert_eq!(pace.wait(u64::MAX, 2 * SECOND), Nanos::MAX);
    }
}
