//! Random policies, verdicts, limits and budgets, through each form, against a plain loop written
//! from the manual.

mod support;

use std::cell::RefCell;
use std::collections::HashSet;
use std::convert::identity;
use std::time::Duration;

use retry_core::{
    Backoff, Budget, GiveUpInfo, Jitter, Policy, Reason, RetryInfo, Verdict, retry, retrying,
};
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
    max_hint: Option<u64>,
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
    reaches: u32,
    hook_takes: u64,
    hook_fails: bool,
}

const HOOK_ERROR: Failed = Failed(999);
const NEVER: u64 = 1_000_000;

#[derive(Debug, Default, PartialEq)]
struct Trace {
    /// The number and the start of each attempt.
    attempts: Vec<(u32, u64)>,
    waits: Vec<u64>,
    repairs: u32,
    gave_up: Option<(Failed, u32, Reason)>,
    end: u64,
    tokens: u32,
}

fn random_case(rng: &mut impl Rng) -> Case {
    // Whole tens, so that ties with a limit are common.
    let mut limit = |most: u64| rng.random_bool(0.4).then(|| 10 * rng.random_range(1..=most));
    let (max_hint, max_elapsed, reset_after, timeout, deadline, cancel) =
        (limit(12), limit(60), limit(6), limit(6), limit(60), limit(90));
    let mut steps: Vec<_> = (0..12)
        .map(|_| Step {
            takes: rng.pick(&[0, 0, 10, 20, 50]),
            succeeds: rng.random_bool(0.08),
            verdict: match rng.random_range(0..20) {
                0 => Verdict::Stop,
                1..4 => Verdict::After(ms(10 * rng.random_range(0..12))),
                4..6 => Verdict::Exactly(ms(10 * rng.random_range(0..12))),
                _ => Verdict::Retry,
            },
            reaches: rng.pick(&[0, 0, 0, 0, 0, 1, 2, 3]),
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
        max_hint,
        max_elapsed,
        reset_after,
        timeout,
        deadline,
        cancel: cancel.unwrap_or(NEVER),
        tokens: rng.pick(&[0, 2, 4, 50, 50, 50]),
        steps,
    }
}

impl Case {
    /// Without what a `Policy` cannot say.
    fn of_policy_alone(self) -> Self {
        let plain = |step: &Step| Step { reaches: 0, hook_takes: 0, hook_fails: false, ..*step };
        let steps = self.steps.iter().map(plain).collect();
        Self { timeout: None, deadline: None, cancel: NEVER, tokens: 50, steps, ..self }
    }

    fn policy(&self) -> Policy {
        let policy =
            Policy::new().backoff(self.backoff).base_ms(self.base).factor(self.factor.into());
        let policy = policy.max_wait_ms(self.max_wait).jitter(Jitter::None);
        let policy = self.max_hint.map_or(policy, |hint| policy.max_hint_ms(hint));
        let policy = self.max_elapsed.map_or(policy, |limit| policy.max_elapsed_ms(limit));
        let policy = self.reset_after.map_or(policy, |healthy| policy.reset_after_ms(healthy));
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
        let deadline = self.deadline.unwrap_or(NEVER);
        let max_hint = self.max_hint.unwrap_or(self.tries.map_or(3_600_000, |_| self.max_wait));
        let (mut now, mut count, mut furthest, mut last_progress) = (0, 0, 0, 0);
        for (index, step) in self.steps.iter().enumerate() {
            count += 1;
            trace.attempts.push((count, now));
            let ran = step.takes.min(self.timeout.unwrap_or(NEVER)).min(deadline - now);
            let dropped = ran < step.takes;
            now += ran;
            if step.succeeds && !dropped {
                trace.tokens = (trace.tokens + 1).min(self.tokens);
                break;
            }
            trace.repairs += u32::from(dropped);
            if self.reset_after.is_some_and(|healthy| ran >= healthy && !dropped) {
                count = 1;
            }
            if step.reaches > furthest {
                (count, furthest, last_progress) = (1, step.reaches, now);
            }
            let limit = (last_progress + self.max_elapsed.unwrap_or(NEVER)).min(deadline);
            let mut error = if dropped { TIMED_OUT } else { Failed(index as u32 + 1) };
            let (hint, least) = match step.verdict {
                Verdict::After(hint) => (millis(hint), self.scheduled_wait(count)),
                Verdict::Exactly(hint) => (millis(hint), 0),
                _ => (0, self.scheduled_wait(count)),
            };
            let wait = hint.min(max_hint).max(least);
            let reason = if dropped && now == deadline {
                Reason::OutOfTime
            } else if step.verdict == Verdict::Stop {
                Reason::Permanent
            } else if Some(count) == self.tries {
                Reason::Exhausted
            } else if now >= self.cancel {
                Reason::Cancelled
            } else if now <= limit && hint > max_hint && self.tries.is_some() {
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
                    trace.repairs += 1;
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
}

fn millis(duration: Duration) -> u64 {
    duration.as_millis() as u64
}

/// One case, as a form runs it.
struct Run<'a> {
    case: &'a Case,
    start: Instant,
    budget: Budget,
    trace: RefCell<Trace>,
}

/// The same keys for the attribute and for `retrying!`.
macro_rules! both_forms {
    ($run:ident, $n:ident: $($keys:tt)*) => {
        #[retry($($keys)*)]
        async fn by_attribute($run: &Run<'_>) -> Result<(), Failed> {
            $run.attempt($n).await
        }

        async fn inline($run: &Run<'_>) -> Result<(), Failed> {
            retrying!($($keys)* async { $run.attempt($n).await }).await
        }
    };
}

both_forms! { run, n:
    policy = run.case.policy(),
    timeout = run.case.timeout.map(ms),
    deadline = run.case.deadline.map(ms),
    cancel = sleep_ms(run.case.cancel),
    progress = run.reached(),
    budget = run.budget,
    attempt = n,
    when = |_| run.step().verdict,
    on_timeout = || run.trace.borrow_mut().repairs += 1,
    on_retry = async |_, retry| run.hook(retry).await,
    give_up = |error, info| run.gave_up(error, info),
}

impl<'a> Run<'a> {
    fn new(case: &'a Case) -> Self {
        let budget = Budget::new(1.0, case.tokens);
        Self { case, start: Instant::now(), budget, trace: RefCell::default() }
    }

    fn step(&self) -> Step {
        self.case.steps[self.trace.borrow().attempts.len() - 1]
    }

    fn reached(&self) -> u32 {
        if self.trace.borrow().attempts.is_empty() { 0 } else { self.step().reaches }
    }

    async fn attempt(&self, number: u32) -> Result<(), Failed> {
        self.trace.borrow_mut().attempts.push((number, millis(self.start.elapsed())));
        sleep_ms(self.step().takes).await;
        let error = Failed(self.trace.borrow().attempts.len() as u32);
        if self.step().succeeds { Ok(()) } else { Err(error) }
    }

    async fn hook(&self, retry: RetryInfo) -> Result<(), Failed> {
        self.trace.borrow_mut().waits.push(millis(retry.wait));
        sleep_ms(self.step().hook_takes).await;
        if self.step().hook_fails { Err(HOOK_ERROR) } else { Ok(()) }
    }

    fn gave_up(&self, error: Failed, info: GiveUpInfo) -> Result<(), Failed> {
        self.trace.borrow_mut().gave_up = Some((error, info.attempts, info.reason));
        Err(error)
    }

    fn finish(self) -> Trace {
        let (end, tokens) = (millis(self.start.elapsed()), self.budget.available());
        Trace { end, tokens, ..self.trace.into_inner() }
    }
}

/// Runs 10,000 cases, and gives how many ways of ending they reached.
async fn compare(narrow: fn(Case) -> Case, agrees: impl AsyncFn(Run<'_>, Trace)) -> usize {
    let (mut rng, mut endings) = (seeded(8), HashSet::new());
    for _ in 0..10_000 {
        let case = narrow(random_case(&mut rng));
        let expected = case.reference();
        endings.insert(expected.gave_up.map(|(_, _, reason)| reason));
        agrees(Run::new(&case), expected).await;
    }
    endings.len()
}

async fn agrees_in_full(form: impl AsyncFn(&Run<'_>) -> Result<(), Failed>) {
    let endings = compare(identity, async |run, expected| {
        let (case, error) = (run.case, form(&run).await.err());
        assert_eq!(error, expected.gave_up.map(|(error, ..)| error), "{case:#?}");
        assert_eq!(run.finish(), expected, "{case:#?}");
    });
    assert_eq!(endings.await, 8, "success and every reason but a throttle's or breaker's");
}

#[tokio::test(start_paused = true)]
async fn the_attribute_agrees_with_a_plain_loop() {
    agrees_in_full(by_attribute).await;
}

#[tokio::test(start_paused = true)]
async fn retrying_agrees_with_a_plain_loop() {
    agrees_in_full(inline).await;
}

#[tokio::test(start_paused = true)]
async fn policy_run_agrees_with_a_plain_loop() {
    let starts = |trace: &Trace| Vec::from_iter(trace.attempts.iter().map(|(_, start)| *start));
    let endings = compare(Case::of_policy_alone, async |run, expected| {
        let case = run.case;
        let error = case.policy().run_when(|| run.attempt(0), |_| run.step().verdict).await.err();
        let trace = run.finish();
        assert_eq!(error, expected.gave_up.map(|(error, ..)| error), "{case:#?}");
        assert_eq!((starts(&trace), trace.end), (starts(&expected), expected.end), "{case:#?}");
    });
    assert_eq!(endings.await, 5);
}

#[tokio::test(start_paused = true)]
async fn attempts_agrees_with_a_plain_loop() {
    let endings = compare(Case::of_policy_alone, async |run, expected| {
        let case = run.case;
        let mut attempts = case.policy().attempts();
        while let Err(error) = run.attempt(attempts.count() + 1).await {
            match attempts.failed(run.step().verdict) {
                Ok(wait) => {
                    run.trace.borrow_mut().waits.push(millis(wait));
                    tokio::time::sleep(wait).await;
                }
                Err(info) => {
                    run.gave_up(error, info).unwrap_err();
                    break;
                }
            }
        }
        assert_eq!(run.finish(), Trace { tokens: case.tokens, ..expected }, "{case:#?}");
    });
    assert_eq!(endings.await, 5);
}
