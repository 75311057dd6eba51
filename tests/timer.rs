//! `timer`, and `blocking`. Other executors and targets are in `tests/platforms`.

mod support;

use std::collections::HashSet;
use std::time::Instant;

use retry_core::{Budget, Policy, Reason, Throttle, Timer, Verdict, retry};
use support::timer::{Counting, Virtual};
use support::{Failed, Job, TIMED_OUT, ms, send};

#[tokio::test(start_paused = true)]
async fn a_first_success_reads_no_clock_and_draws_nothing() {
    #[retry(policy = policy, timer = timer)]
    async fn run(job: &Job, policy: Policy, timer: &Counting) -> Result<u32, Failed> {
        job.call()
    }
    let timer = Counting::default();
    assert_eq!(
        (send(run(&Job::failing(0), Policy::new(), &timer)).await, timer.uses()),
        (Ok(1), [0, 0, 0])
    );
    assert_eq!(
        (run(&Job::failing(2), Policy::new(), &timer).await, timer.uses()),
        (Ok(3), [0, 2, 2])
    );
}

#[tokio::test(start_paused = true)]
async fn time_limits_use_the_given_timer() {
    #[retry(timer = &timer, backoff = "fixed", timeout_ms = 30, deadline_ms = 150)]
    async fn run(job: &Job, timer: &Counting) -> Result<u32, Failed> {
        job.call_taking(1_000).await
    }
    let (job, timer) = (Job::down(), Counting::default());
    assert_eq!((run(&job, &timer).await, job.age(), timer.sleeps()), (Err(TIMED_OUT), 150, 4));
}

#[tokio::test(start_paused = true)]
async fn a_zero_wait_sets_no_timer() {
    #[retry(base_ms = 0, timer = timer)]
    async fn run(job: &Job, timer: &Counting) -> Result<u32, Failed> {
        job.call()
    }
    let timer = Counting::default();
    assert_eq!((run(&Job::failing(2), &timer).await, timer.sleeps()), (Ok(3), 0));
}

#[tokio::test]
async fn a_blocking_call_is_woken_for_its_turn_by_an_async_timer() {
    #[retry(blocking, when = |_| true, throttle = throttle, timer = timer)]
    fn run(throttle: &Throttle, timer: &Counting) -> Option<()> {
        Some(())
    }
    let sleeps = tokio::task::spawn_blocking(|| {
        let (throttle, timer) = (Throttle::new().at_most(20.0), Counting::default());
        assert_eq!([(); 3].map(|()| run(&throttle, &timer)), [Some(()); 3]);
        timer.sleeps()
    });
    assert!(sleeps.await.unwrap() < 20, "it spun");
}

#[test]
fn jitter_differs_from_draw_to_draw_and_from_seed_to_seed() {
    struct Device(u64, Virtual);
    impl Timer for Device {
        type Instant = <Virtual as Timer>::Instant;
        type Sleep = <Virtual as Timer>::Sleep;

        fn now(&self) -> Self::Instant {
            self.1.now()
        }

        fn sleep(&self, wait: std::time::Duration) -> Self::Sleep {
            self.1.sleep(wait)
        }

        fn seed(&self) -> u64 {
            self.0
        }
    }
    #[retry(blocking, tries = 21, backoff = "fixed", base_ms = 100_000, jitter = "spread", timer = timer)]
    fn run(timer: &impl Timer) -> Option<()> {
        None
    }
    let (device, plain) = (Device(u64::MAX, Virtual::default()), Virtual::default());
    run(&device);
    run(&plain);
    let waits: HashSet<_> = device.1.slept().into_iter().chain(plain.slept()).collect();
    assert_eq!(waits.len(), 40);
    assert!(waits.iter().all(|wait| (ms(100_000)..=ms(150_000)).contains(wait)));
    assert_ne!(plain.seed(), plain.seed());
}

#[test]
fn a_blocking_function_draws_jitter() {
    #[retry(blocking, tries = 9, backoff = "fixed", base_ms = 1, jitter = "full", on_retry = |(), retry| waits.push(retry.wait))]
    fn run(waits: &mut Vec<std::time::Duration>) -> Option<()> {
        None
    }
    let mut waits = Vec::new();
    run(&mut waits);
    assert!(waits.iter().any(|wait| *wait != waits[0]), "{waits:?}");
}

#[test]
fn a_blocking_function_sleeps_with_no_runtime() {
    #[retry(blocking, base_ms = 5, jitter = "none")]
    fn run(job: &Job) -> Result<u32, Box<dyn std::error::Error>> {
        Ok(job.call()?)
    }
    let started = Instant::now();
    assert_eq!(run(&Job::failing(2)).unwrap(), 3);
    assert!(started.elapsed() >= ms(15));
}

#[tokio::test(start_paused = true)]
async fn a_blocking_time_limit_runs_on_the_real_clock_while_tokios_is_paused() {
    #[retry(blocking, tries = 1_000, backoff = "fixed", base_ms = 2, max_elapsed_ms = 10)]
    fn run(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    assert!(run(&Job::down()).unwrap_err().0 <= 5);
}

struct Device {
    job: Job,
    timer: Virtual,
    budget: Budget,
    log: Vec<String>,
}

impl Device {
    #[retry(
        blocking,
        share_tries,
        log_error,
        tries = 9,
        jitter = "none",
        max_elapsed_ms = 1_000,
        reset_after_ms = 900,
        clone(batch),
        keep(self, offset),
        attempt = n,
        when = |_| if n == 1 { Verdict::After(ms(150)) } else { Verdict::Retry },
        when_ok = |value| *value < 99,
        on_retry = |outcome, _| self.log.push(format!("{outcome:?}")),
        give_up = |outcome, info| outcome.map(|value| if info.reason == Reason::OutOfTime { value } else { 0 }),
        budget = std::pin::Pin::new(&self.budget),
        timer = self.timer,
    )]
    fn every_key(&mut self, mut batch: Vec<u32>, mut offset: u32) -> Result<u32, Failed> {
        offset += batch.drain(..).sum::<u32>();
        self.job.call()?;
        Ok(offset)
    }
}

#[test]
fn a_blocking_method_with_every_key() {
    let mut device = Device {
        job: Job::failing(1),
        timer: Virtual::default(),
        budget: Budget::new(0.1, 9),
        log: Vec::new(),
    };
    assert_eq!(device.every_key(vec![1, 2], 0), Ok(12));
    assert_eq!(device.timer.slept(), [150, 200, 400].map(ms));
    assert_eq!(device.log, ["Err(Failed(1))", "Ok(6)", "Ok(9)"]);
    assert_eq!(device.budget.available(), 6);
}

#[test]
fn the_blocking_closure_forms() {
    let (policy, mut calls) = (Policy::new().tries(4).base_ms(0), 0);
    let counted = policy.run_blocking(|| {
        calls += 1;
        Err::<(), _>(calls)
    });
    assert_eq!(counted, Err(4));
    let job = Job::down();
    assert_eq!(policy.run_blocking_when(|| job.call(), |error| error.0 < 2), Err(Failed(2)));
}

#[test]
fn an_arc_of_a_timer_is_a_timer() {
    #[retry(blocking, timer = timer, jitter = "none", max_elapsed_ms = 250)]
    fn run(timer: std::sync::Arc<Virtual>) -> Option<()> {
        None
    }
    let timer = std::sync::Arc::new(Virtual::default());
    assert_eq!((run(timer.clone()), timer.slept()), (None, vec![ms(100)]));
}
