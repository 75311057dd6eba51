//! The engine alone: no runtime, and a clock that the test sets.

use core::cell::Cell;
use core::time::Duration;

use super::{Backoff, Count, Engine, Failure, Hook, Limit, Policy, Stop, Terms, Wait};
use crate::info::{GiveUpInfo, Reason, Verdict};
use crate::shared::{Budget, Shared};
use crate::time::Clock;
use crate::time::nanos::MILLISECOND;

/// In milliseconds. Its jitter is always the least.
#[derive(Default)]
struct Manual(Cell<u64>);

impl Clock for &Manual {
    type Instant = Duration;

    fn now(self) -> Duration {
        Duration::from_millis(self.0.get())
    }

    fn draw(self, most: u64) -> u64 {
        most
    }
}

const POLICY: Policy = Policy::new().tries(3).base_ms(10);
const PLAIN: Failure<'_> = Failure::of_type("error");

struct Call<'a> {
    terms: Terms<'a>,
    clock: Manual,
    engine: Engine<Duration>,
}

impl<'a> Call<'a> {
    fn new(terms: Terms<'a>) -> Self {
        let clock = Manual::default();
        Self { engine: Engine::start(&terms, &clock), terms, clock }
    }

    fn fail_at(&mut self, ms: u64, failure: &Failure<'_>) -> Result<Wait, Stop> {
        self.clock.0.set(ms);
        self.engine.failed(&self.terms, &self.clock, failure)
    }

    /// The wait in milliseconds, or the reason to stop.
    fn decide_at(&mut self, ms: u64, failure: &Failure<'_>) -> Result<u64, Reason> {
        let next = self.fail_at(ms, failure);
        next.map(|wait| wait.to_sleep / MILLISECOND).map_err(|stop| self.give_up(stop).reason)
    }

    fn give_up(&self, stop: Stop) -> GiveUpInfo {
        self.engine.give_up(&self.terms, stop, &PLAIN)
    }
}

fn terms(policy: Policy) -> Terms<'static> {
    Terms::new(policy, "test")
}

#[test]
fn waits_grow_until_the_tries_are_used_up() {
    let mut call = Call::new(terms(POLICY));
    let steps = [0; 3].map(|now| (call.engine.attempt(), call.decide_at(now, &PLAIN)));
    assert_eq!(steps, [(1, Ok(10)), (2, Ok(20)), (3, Err(Reason::Exhausted))]);
}

#[test]
fn count_decides_as_the_engine_does() {
    let (mut call, mut count) = (Call::new(terms(POLICY)), Count::START);
    for _ in 0..3 {
        let counted = count.failed(&call.terms, &call.clock, &PLAIN).map(Wait::info).ok();
        assert_eq!(counted, call.fail_at(0, &PLAIN).map(Wait::info).ok());
        assert_eq!((count.attempt(), count.has_failed()), (call.engine.attempt(), true));
    }
}

#[test]
fn the_first_reason_that_applies_is_given() {
    let hint = Verdict::After(Duration::MAX);
    let (expired, stop) = (Some(Limit::Deadline), Verdict::Stop);
    for (tries, now, failure, reason) in [
        (1, 0, PLAIN.dropped_by(expired).verdict(stop).cancelled(true), Reason::OutOfTime),
        (1, 0, PLAIN.verdict(stop).cancelled(true), Reason::Permanent),
        (1, 99, PLAIN.cancelled(true), Reason::Exhausted),
        (2, 99, PLAIN.cancelled(true), Reason::Cancelled),
        (2, 99, PLAIN.verdict(hint), Reason::OutOfTime),
        (2, 45, PLAIN.verdict(hint), Reason::WaitTooLong),
        (2, 41, PLAIN, Reason::OutOfTime),
        (2, 40, PLAIN, Reason::OverBudget),
    ] {
        let empty = Budget::new(0.0, 0);
        let shared = Shared { budget: Some(&empty), ..Shared::NONE };
        let mut call = Call::new(terms(POLICY.tries(tries).max_elapsed_ms(50)).shared(shared));
        assert_eq!(call.decide_at(now, &failure), Err(reason));
    }
}

#[test]
fn a_timeout_at_the_deadline_is_the_deadline() {
    let timed_out = PLAIN.dropped_by(Some(Limit::Timeout)).verdict(Verdict::Stop);
    let decide_at =
        |now| Call::new(terms(POLICY).deadline(50 * MILLISECOND)).decide_at(now, &timed_out);
    assert_eq!([49, 50].map(decide_at), [Err(Reason::Permanent), Err(Reason::OutOfTime)]);
}

#[test]
fn unlimited_tries_never_stop_by_themselves() {
    let mut call = Call::new(terms(POLICY.unlimited().backoff(Backoff::Fixed).reset_after_ms(9)));
    call.engine.tally.failures = u32::MAX - 1;
    for verdict in [Verdict::Retry, Verdict::After(Duration::MAX), Verdict::Exactly(Duration::MAX)]
    {
        assert!(call.decide_at(0, &PLAIN.verdict(verdict)).is_ok());
    }
    assert_eq!(call.decide_at(u64::MAX, &PLAIN), Ok(10));
}

#[test]
fn an_attempt_is_healthy_from_its_admission_on_unless_it_was_dropped() {
    for (admitted, dropped_by, wait) in
        [(50, None, 10), (51, None, 20), (50, Some(Limit::Timeout), 20)]
    {
        let mut call = Call::new(terms(POLICY.reset_after_ms(100)));
        assert_eq!(call.decide_at(0, &PLAIN), Ok(10));
        call.clock.0.set(admitted);
        call.engine.admit(&call.terms, &call.clock);
        assert_eq!(call.decide_at(150, &PLAIN.dropped_by(dropped_by)), Ok(wait));
    }
}

#[test]
fn progress_moves_max_elapsed_and_not_the_deadline() {
    let mut call = Call::new(terms(POLICY.max_elapsed_ms(50)).deadline(200 * MILLISECOND));
    assert_eq!(call.decide_at(100, &PLAIN.progressed(true)), Ok(10));
    assert_eq!(call.decide_at(130, &PLAIN), Ok(20));
    assert_eq!(call.decide_at(191, &PLAIN.progressed(true)), Err(Reason::OutOfTime));
}

#[test]
fn a_wait_that_is_not_confirmed_returns_its_token() {
    for (now, hook, reason) in [
        (40, Hook::Finished, None),
        (41, Hook::Finished, Some(Reason::OutOfTime)),
        (0, Hook::Dropped, Some(Reason::OutOfTime)),
        (99, Hook::Failed, Some(Reason::HookFailed)),
    ] {
        let budget = Budget::new(0.0, 1);
        let shared = Shared { budget: Some(&budget), ..Shared::NONE };
        let mut call = Call::new(terms(POLICY.max_elapsed_ms(50)).shared(shared));
        let Ok(wait) = call.fail_at(0, &PLAIN) else { panic!("the retry was not granted") };
        call.clock.0.set(now);
        let stop = call.engine.confirm(&call.terms, &call.clock, wait, hook).err();
        assert_eq!(stop.map(|stop| call.give_up(stop).reason), reason);
        assert_eq!(budget.available(), u32::from(reason.is_some()));
    }
}
