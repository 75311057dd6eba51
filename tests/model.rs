//! Random policies, verdicts, limits and budgets, against a plain loop written from the manual.

mod support;

use retry_core::{Backoff, Budget, Jitter, Policy, Reason, Verdict, retry};
use support::random::{BACKOFFS, Rng, seeded};
use support::{Failed, TIMED_OUT, ms, sleep_ms};
use tokio::time::Instant;

/// Times are in milliseconds.
#[derive(Debug)]
struct Case {
    tries: Option<u32>,
    backoff: Backoff,
    base: u64,
    factor: u32,
    max_wait: u64,
    max_elapsed: Option<u64>,
    reset_after: Option<u64>,
    timeout: Option<u64>,
    deadline: Option<u64>,
    cancel: u64,
    tokens: u32,
    /// The last one succeeds at once.
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    takes: u64,
    succeeds: bool,
    verdict: Verdict,
    hook_takes: u64,
    hook_fails: bool,
}

const HOOK_ERROR: Failed = Failed(999);

#[derive(Debug, Default, PartialEq)]
struct Trace {
    /// The number and the start of each attempt.
    attempts: Vec<(u32, u64)>,
    waits: Vec<u64>,
    gave_up: Option<(Failed, u32, Reason)>,
    end: u64,
    tokens: u32,
}

fn random_case(rng: &mut impl Rng) -> Case {
    // Whole tens, so that ties with a limit are common.
    let mut limit = |most: u64| rng.random_bool(0.4).then(|| 10 * rng.random_range(1..=most));
    let (max_elapsed, reset_after, timeout, deadline, cancel) =
        (limit(60), limit(6), limit(6), limit(60), limit(90));
    let mut steps: Vec<_> = (0..12)
        .map(|_| Step {
            takes: rng.pick(&[0, 0, 10, 20, 50]),
            succeeds: rng.random_bool(0.08),
            verdict: match rng.random_range(0..20) {
                0 => Verdict::Stop,
                1..4 => Verdict::After(ms(10 * rng.random_range(0..12))),
                _ => Verdict::Retry,
            },
            hook_takes: rng.pick(&[0, 0, 0, 30]),
            hook_fails: rng.random_bool(0.03),
        })
        .collect();
    steps.push(Step { takes: 0, succeeds: true, ..steps[0] });
    Case {
        tries: rng.pick(&[None, Some(1), Some(3), Some(5), Some(8)]),
        backoff: rng.pick(&BACKOFFS),
        base: rng.pick(&[0, 10, 30]),
        factor: rng.pick(&[1, 2, 3]),
        max_wait: rng.pick(&[20, 80, 500]),
        max_elapsed,
        reset_after,
        timeout,
        deadline,
        cancel: cancel.unwrap_or(1_000_000),
        tokens: rng.pick(&[0, 2, 4, 50, 50, 50]),
        steps,
    }
}

impl Case {
    fn policy(&self) -> Policy {
        let policy =
            Policy::new().backoff(self.backoff).base_ms(self.base).factor(self.factor.into());
        let policy = policy.max_wait_ms(self.max_wait).jitter(Jitter::None);
        self.tries.map_or(policy.unlimited(), |tries| policy.tries(tries))
    }

    fn scheduled_wait(&self, failed: u32) -> u64 {
        let multiple = match self.backoff {
            Backoff::Fixed => 1,
            Backoff::Linear => failed,
            Backoff::Exp => self.factor.pow(failed - 1),
            _ => [1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144][failed as usize - 1],
        };
        (self.base * u64::from(multiple)).min(self.max_wait)
    }

    fn reference(&self) -> Trace {
        let mut trace = Trace { tokens: self.tokens, ..Trace::default() };
        let deadline = self.deadline.unwrap_or(u64::MAX);
        let limit = self.max_elapsed.unwrap_or(u64::MAX).min(deadline);
        let (mut now, mut count) = (0, 0);
        for (index, step) in self.steps.iter().enumerate() {
            count += 1;
            trace.attempts.push((count, now));
            let ran = step.takes.min(self.timeout.unwrap_or(u64::MAX)).min(deadline - now);
            let dropped = ran < step.takes;
            now += ran;
            if step.succeeds && !dropped {
                trace.tokens = (trace.tokens + 1).min(self.tokens);
                break;
            }
            if self.reset_after.is_some_and(|healthy| ran >= healthy && !dropped) {
                count = 1;
            }
            let mut error = if dropped { TIMED_OUT } else { Failed(index as u32 + 1) };
            let hint =
                if let Verdict::After(hint) = step.verdict { hint.as_millis() as u64 } else { 0 };
            let longest_hint = if self.tries.is_some() { u64::MAX } else { 3_600_000 };
            let wait = self.scheduled_wait(count).max(hint.min(longest_hint));
            let reason = if dropped && now == deadline {
                Reason::OutOfTime
            } else if step.verdict == Verdict::Stop {
                Reason::Permanent
            } else if Some(count) == self.tries {
                Reason::Exhausted
            } else if now >= self.cancel {
                Reason::Cancelled
            } else if now <= limit && hint > self.max_wait && self.tries.is_some() {
                Reason::WaitTooLong
            } else if now + wait > limit {
                Reason::OutOfTime
            } else if trace.tokens == 0 {
                Reason::OverBudget
            } else {
                trace.waits.push(wait);
                now += step.hook_takes;
                if now > deadline {
                    (now, error) = (deadline, TIMED_OUT);
                    Reason::OutOfTime
                } else if step.hook_fails {
                    error = HOOK_ERROR;
                    Reason::HookFailed
                } else if now + wait > limit {
                    Reason::OutOfTime
                } else if now + wait >= self.cancel {
                    now = now.max(self.cancel);
                    Reason::Cancelled
                } else {
                    trace.tokens -= 1;
                    now += wait;
                    continue;
                }
            };
            trace.gave_up = Some((error, count, reason));
            break;
        }
        Trace { end: now, ..trace }
    }

    fn step(&self, trace: &Trace) -> Step {
        self.steps[trace.attempts.len() - 1]
    }

    #[retry(
        policy = self.policy(),
        max_elapsed = self.max_elapsed.map(ms),
        reset_after = self.reset_after.map(ms),
        timeout = self.timeout.map(ms),
        deadline = self.deadline.map(ms),
        cancel = sleep_ms(self.cancel),
        budget = budget,
        attempt = n,
        keep(trace),
        on_timeout = || (),
        when = |_| self.step(trace).verdict,
        on_retry = async |_, retry| {
            trace.waits.push(retry.wait.as_millis() as u64);
            let step = self.step(trace);
            sleep_ms(step.hook_takes).await;
            if step.hook_fails { Err(HOOK_ERROR) } else { Ok(()) }
        },
        give_up = |error, info| {
            trace.gave_up = Some((error, info.attempts, info.reason));
            Ok(())
        },
    )]
    async fn run(&self, start: Instant, budget: &Budget, trace: &mut Trace) -> Result<(), Failed> {
        trace.attempts.push((n, start.elapsed().as_millis() as u64));
        let step = self.step(trace);
        sleep_ms(step.takes).await;
        if step.succeeds { Ok(()) } else { Err(Failed(trace.attempts.len() as u32)) }
    }
}

#[tokio::test(start_paused = true)]
async fn the_attribute_agrees_with_a_plain_loop() {
    let mut rng = seeded(8);
    let mut endings = std::collections::HashSet::new();
    for _ in 0..10_000 {
        let case = random_case(&mut rng);
        let (start, budget, mut trace) =
            (Instant::now(), Budget::new(1.0, case.tokens), Trace::default());
        case.run(start, &budget, &mut trace).await.unwrap();
        let trace =
            Trace { end: start.elapsed().as_millis() as u64, tokens: budget.available(), ..trace };
        assert_eq!(trace, case.reference(), "{case:#?}");
        endings.insert(trace.gave_up.map(|(_, _, reason)| reason));
    }
    assert_eq!(endings.len(), 8, "success and every reason were reached");
}
