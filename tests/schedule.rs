//! The schedule keys, timed on the paused clock.

mod support;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use retry_core::{Backoff, Jitter, Policy, retry};
use support::{Failed, Job, ms, send};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The waits of a job that always fails, under the given keys.
macro_rules! gaps {
    ($($keys:tt)*) => {{
        #[retry($($keys)*)]
        async fn run(job: &Job) -> Result<u32, Failed> {
            job.call()
        }
        let job = Job::down();
        let last = run(&job).await;
        assert_eq!(last, Err(Failed(job.calls() as u32)), "the last attempt's own error");
        assert_eq!(job.age(), job.gaps().iter().sum(), "no wait after the last attempt");
        job.gaps()
    }};
}

#[tokio::test(start_paused = true)]
async fn each_backoff() {
    assert_eq!(gaps!(tries = 4, backoff = "exp", base_ms = 3, jitter = "none"), [3, 6, 12]);
    assert_eq!(gaps!(tries = 4, backoff = "fixed", base_ms = 5), [5, 5, 5]);
    assert_eq!(gaps!(tries = 4, backoff = "linear", base_ms = 5, jitter = "none"), [5, 10, 15]);
    assert_eq!(gaps!(tries = 7, backoff = "fib", base_ms = 1, jitter = "none"), [1, 1, 2, 3, 5, 8]);
    assert_eq!(gaps!(tries = 4, factor = 3, jitter = "none"), [100, 300, 900]);
    assert_eq!(gaps!(tries = 4, backoff = "exp", factor = 1.5, jitter = "none"), [100, 150, 225]);
    assert_eq!(
        gaps!(backoff = Backoff::Custom(|n| ms(u64::from(n) * 7)), jitter = Jitter::None),
        [7, 14]
    );
    assert_eq!(gaps!(tries = 4, max_wait_ms = 250, jitter = "none"), [100, 200, 250]);
    assert_eq!(gaps!(base_ms = 9, max_wait_ms = 9, jitter = "none"), [9, 9]);
}

#[tokio::test(start_paused = true)]
async fn one_try_never_waits() {
    assert_eq!(gaps!(tries = 1), []);
}

#[tokio::test(start_paused = true)]
async fn the_defaults_and_each_jitter_vary_within_their_range() {
    let mut seen = [const { Vec::new() }; 6];
    for _ in 0..300 {
        let all = [
            gaps!(),
            gaps!(jitter = "spread", backoff = "fixed"),
            gaps!(jitter = "full"),
            gaps!(jitter = "equal"),
            gaps!(jitter = "decorrelated"),
            gaps!(jitter_ms = 2),
        ];
        for (seen, gaps) in seen.iter_mut().zip(all) {
            assert_eq!(gaps.len(), 2);
            seen.push(gaps[1]);
        }
    }
    for (seen, (low, high)) in
        seen.iter().zip([(200, 300), (100, 150), (0, 200), (100, 200), (100, 900), (200, 202)])
    {
        let (least, most) = (*seen.iter().min().unwrap(), *seen.iter().max().unwrap());
        assert!(
            low <= least && most <= high && most - least > (high - low) / 2,
            "{least} to {most} in {low} to {high}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn constants_statics_and_durations_give_the_schedule_of_literals() {
    const TRIES: usize = 4;
    const FAST: Policy = Policy::new().tries(4).base_ms(3).jitter(Jitter::None);
    static LOADED: LazyLock<Policy> = LazyLock::new(|| FAST);
    assert_eq!(
        gaps!(tries = TRIES, base = Duration::from_millis(3), factor = 4f32 / 2.0, jitter = "none"),
        [3, 6, 12]
    );
    assert_eq!(gaps!(policy = FAST), [3, 6, 12]);
    assert_eq!(gaps!(policy = &LOADED), [3, 6, 12]);
    assert_eq!(gaps!(policy = Arc::new(FAST)), [3, 6, 12]);
    assert_eq!(gaps!(tries = TRIES - 1, max_wait = ms(5), policy = FAST), [3, 5]);
    assert_eq!(
        gaps!(policy = FAST, base_ms = 2 + 2, max_wait_ms = TRIES * 3, jitter_ms = TRIES - 4),
        [4, 8, 12]
    );
}

#[tokio::test(start_paused = true)]
async fn a_backoff_or_jitter_may_be_a_constant_or_an_argument_of_any_name() {
    const GROWTH: Backoff = Backoff::Linear;
    #[retry(backoff = GROWTH, jitter = none)]
    async fn run(job: &Job, none: Jitter) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(jitter = none)]
    async fn alone(none: Jitter) -> Option<()> {
        Some(())
    }
    let job = Job::down();
    assert_eq!((run(&job, Jitter::None).await, job.gaps()), (Err(Failed(3)), vec![100, 200]));
    assert_eq!(alone(Jitter::Full).await, Some(()));
}

#[tokio::test(start_paused = true)]
async fn a_default_follows_an_override() {
    const PLAIN: Policy = Policy::new();
    assert_eq!(gaps!(policy = PLAIN, backoff = "fixed"), [100, 100], "fixed has no jitter");
    assert_eq!(
        gaps!(policy = PLAIN, base_ms = 1000, factor = 1000, jitter = "none"),
        [1000, 100_000]
    );
    assert_eq!(gaps!(policy = PLAIN, factor = 1000, jitter = "none"), [100, 60_000]);
}

#[tokio::test(start_paused = true)]
async fn senseless_values_at_run_time() {
    const ZERO: i32 = 0;
    assert_eq!(gaps!(tries = ZERO), []);
    assert_eq!(gaps!(tries = ZERO - 5), []);
    assert_eq!(gaps!(factor = f64::NAN, jitter = "none"), [100, 100]);
    assert_eq!(gaps!(factor = ZERO, jitter = "none"), [100, 100]);
    assert_eq!(gaps!(base_ms = u128::MAX, max_wait_ms = 7, jitter = "none"), [7, 7]);
    assert_eq!(gaps!(tries = 1u64 << 32, backoff = "fixed", max_elapsed_ms = 300), [100, 100, 100]);
    assert_eq!(gaps!(backoff = "fixed", reset_after_ms = ZERO), [100, 100]);
}

struct Client {
    tries: u32,
    policy: Policy,
    job: Job,
}

impl Client {
    fn new(tries: u32) -> Self {
        Self { tries, policy: Policy::new().tries(tries), job: Job::down() }
    }

    #[retry(tries = self.tries)]
    async fn by_field(&self) -> Result<u32, Failed> {
        self.job.call()
    }

    #[retry(policy = self.policy)]
    async fn by_policy(&self) -> Result<u32, Failed> {
        self.job.call()
    }

    #[retry(tries = self.tries + 1, keep(self))]
    async fn changing_the_field(&mut self) -> Result<u32, Failed> {
        self.tries = 0;
        self.job.call()
    }

    #[retry(policy = self.policy, keep(self))]
    async fn changing_the_policy(&mut self) -> Result<u32, Failed> {
        self.policy = Policy::new().tries(1);
        self.job.call()
    }
}

#[tokio::test(start_paused = true)]
async fn the_policy_comes_from_the_instance() {
    for tries in [2, 5] {
        assert_eq!(send(Client::new(tries).by_field()).await, Err(Failed(tries)));
        assert_eq!(send(Client::new(tries).by_policy()).await, Err(Failed(tries)));
    }
}

#[tokio::test(start_paused = true)]
async fn values_are_read_once_before_the_first_attempt() {
    struct Holder<'a> {
        client: &'a mut Client,
    }
    #[retry(tries = tries, keep(tries))]
    async fn kept(job: &Job, mut tries: u32) -> Result<u32, Failed> {
        tries -= 1;
        job.call().map(|_| tries)
    }
    #[retry(tries = holder.client.tries, keep(holder))]
    async fn held(holder: Holder<'_>) -> Result<u32, Failed> {
        holder.client.tries = 1;
        holder.client.job.call()
    }
    #[retry(policy = policy, keep(policy))]
    async fn lent(job: &Job, policy: &mut Policy) -> Result<u32, Failed> {
        *policy = policy.tries(1);
        job.call()
    }
    assert_eq!(Client::new(3).changing_the_field().await, Err(Failed(4)));
    assert_eq!(Client::new(4).changing_the_policy().await, Err(Failed(4)));
    assert_eq!(kept(&Job::down(), 4).await, Err(Failed(4)));
    assert_eq!(held(Holder { client: &mut Client::new(4) }).await, Err(Failed(4)));
    assert_eq!(lent(&Job::down(), &mut Policy::new().tries(4)).await, Err(Failed(4)));

    static READS: AtomicU32 = AtomicU32::new(0);
    fn read() -> u64 {
        READS.fetch_add(1, Relaxed).into()
    }
    let gaps = gaps!(
        base = Duration::from_millis(1 + read()),
        tries = 3 + read(),
        timeout_ms = read(),
        backoff = "fixed"
    );
    assert_eq!((gaps, READS.load(Relaxed)), (vec![1, 1, 1], 3));
}

#[tokio::test(start_paused = true)]
async fn unlimited_tries_go_on_until_success() {
    #[retry(tries = "unlimited", base_ms = 2000, max_wait_ms = 300_000, jitter = "none")]
    async fn run(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    let job = Job::failing(10_000);
    assert_eq!(run(&job).await, Ok(10_001));
    let gaps = job.gaps();
    assert_eq!([gaps[64], gaps[1024], gaps[9999]], [300_000; 3]);
}

#[tokio::test(start_paused = true)]
async fn the_error_is_dropped_before_the_wait() {
    #[retry(backoff = "fixed", when = |_| true, on_retry = async |_, _| {})]
    async fn hold(permits: &Arc<Semaphore>) -> Result<(), OwnedSemaphorePermit> {
        Err(permits.clone().try_acquire_owned().unwrap())
    }
    let permits = Arc::new(Semaphore::new(1));
    let (_, during_the_wait) = tokio::join!(hold(&permits), async {
        support::sleep_ms(50).await;
        permits.available_permits()
    });
    assert_eq!(during_the_wait, 1);
}

#[test]
fn a_zero_wait_yields_and_sets_no_timer() {
    #[retry(base_ms = 0, keep(seen))]
    async fn run(job: &Job, turns: &AtomicU32, seen: &mut Vec<u32>) -> Result<u32, Failed> {
        seen.push(turns.load(Relaxed));
        job.call()
    }
    // This runtime has no timer, so setting one would panic.
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let turns = Arc::new(AtomicU32::new(0));
    let counted = turns.clone();
    let seen = runtime.block_on(async {
        let caller = tokio::spawn(async move {
            let mut seen = Vec::new();
            run(&Job::down(), &turns, &mut seen).await.unwrap_err();
            seen
        });
        tokio::spawn(std::future::poll_fn(move |cx| {
            counted.fetch_add(1, Relaxed);
            cx.waker().wake_by_ref();
            std::task::Poll::<()>::Pending
        }));
        caller.await
    });
    assert_eq!(seen.unwrap(), [0, 1, 2]);
}

#[tokio::test(start_paused = true)]
async fn a_panic_is_not_retried_and_points_at_its_line() {
    #[retry]
    async fn run(job: Arc<Job>) -> Result<u32, Failed> {
        job.call().ok();
        std::panic::resume_unwind(Box::new((std::panic::Location::caller().line(), line!())))
    }
    let job = Arc::new(Job::down());
    let panic = tokio::spawn(run(job.clone())).await.unwrap_err().into_panic();
    let (location, line) = *panic.downcast::<(u32, u32)>().unwrap();
    assert_eq!((job.calls(), location), (1, line));
    let source = include_str!("schedule.rs").lines().nth(line as usize - 1).unwrap();
    assert!(source.contains("Location::caller()"), "{source}");
}

#[test]
fn a_value_that_panics_does_so_before_the_first_attempt() {
    #[retry(blocking, base = Duration::from_secs_f64(secs))]
    fn from_a_float(job: &Job, secs: f64) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(blocking, base_ms = 1_000 / parts)]
    fn divided(job: &Job, parts: u64) -> Result<u32, Failed> {
        job.call()
    }
    let job = Job::failing(0);
    assert!(std::panic::catch_unwind(|| from_a_float(&job, -1.0)).is_err());
    assert!(std::panic::catch_unwind(|| divided(&job, 0)).is_err());
    assert_eq!(job.calls(), 0);
}

#[tokio::test(start_paused = true)]
async fn names_are_spelt_as_in_config_files() {
    #[retry(tries = "Unlimited", backoff = "Exponential", jitter = "NONE")]
    async fn exponential(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(tries = 4, backoff = "fibonacci", jitter = "none")]
    async fn fibonacci(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(tries = 4, backoff = "constant")]
    async fn constant(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    let jobs = [(); 3].map(|()| Job::failing(3));
    tokio::try_join!(exponential(&jobs[0]), fibonacci(&jobs[1]), constant(&jobs[2])).unwrap();
    assert_eq!(jobs.map(|job| job.gaps()), [[100, 200, 400], [100, 100, 200], [100; 3]]);
}
