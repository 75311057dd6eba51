//! `share_tries`, and a deadline around other functions.

mod support;

use std::panic::catch_unwind;
use std::sync::Arc;

use futures_util::FutureExt;
use retry_core::{Policy, Reason, retry};
use support::{Failed, Job, TIMED_OUT, send};
use tokio::runtime::{Builder, Runtime};

#[retry(tries = 4, backoff = "fixed")]
async fn plain<F: Future<Output = Result<u32, Failed>>>(
    inner: impl Fn() -> F,
) -> Result<u32, Failed> {
    inner().await
}

#[retry(tries = tries, backoff = "fixed", share_tries)]
async fn shared<F: Future<Output = Result<u32, Failed>>>(
    tries: u32,
    inner: impl Fn() -> F,
) -> Result<u32, Failed> {
    inner().await
}

#[retry(tries = 1, deadline_ms = deadline_ms)]
async fn within<F: Future<Output = Result<u32, Failed>>>(
    deadline_ms: u64,
    inner: impl Fn() -> F,
) -> Result<u32, Failed> {
    inner().await
}

#[tokio::test(start_paused = true)]
async fn three_layers_of_four_tries() {
    let job = Job::down();
    assert_eq!(plain(|| plain(|| plain(|| job.call_taking(1)))).await, Err(Failed(64)));
    let job = Job::down();
    assert_eq!(send(shared(4, || plain(|| plain(|| job.call_taking(1))))).await, Err(Failed(4)));
    let job = Job::down();
    assert_eq!(shared(4, || shared(4, || shared(4, || job.call_taking(1)))).await, Err(Failed(4)));
}

#[tokio::test(start_paused = true)]
async fn a_retry_counts_against_every_enclosing_limit() {
    for (outer, middle, attempts) in [(7, 99, 7), (99, 2, 99), (2, 99, 2)] {
        let job = Job::down();
        assert_eq!(
            shared(outer, || shared(middle, || plain(|| job.call_taking(1)))).await,
            Err(Failed(attempts))
        );
    }
    let job = Job::down();
    assert_eq!(
        plain(|| shared(2, || plain(|| job.call_taking(1)))).await,
        Err(Failed(8)),
        "not outwards"
    );
}

#[tokio::test(start_paused = true)]
async fn steps_in_one_body_share_the_tries_and_first_attempts_always_go() {
    let steps = [Job::failing(2), Job::failing(1), Job::failing(0), Job::failing(1)];
    let result = shared(4, || async {
        let (a, b) =
            tokio::join!(plain(|| steps[0].call_taking(1)), plain(|| steps[1].call_taking(1)));
        Ok(a?
            + b?
            + plain(|| steps[2].call_taking(1)).await?
            + plain(|| steps[3].call_taking(1)).await?)
    });
    assert_eq!(result.await, Err(Failed(1)));
    assert_eq!(steps.each_ref().map(Job::calls), [3, 2, 1, 1]);
}

#[tokio::test(start_paused = true)]
async fn an_unlimited_inner_function_is_exempt() {
    let (poll, then) = (Job::failing(10), Job::down());
    let result = shared(3, || async {
        Policy::new().unlimited().run(|| poll.call_taking(1)).await?;
        then.call()
    });
    assert_eq!(result.await, Err(Failed(3)));
}

#[tokio::test(start_paused = true)]
async fn hooks_and_blocking_functions_are_inside_too() {
    #[retry(blocking, tries = 9, base_ms = 0)]
    fn blocking(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(blocking, tries = 4, base_ms = 0, share_tries)]
    fn blocking_top(job: &Job) -> Result<u32, Failed> {
        blocking(job)
    }
    #[retry(tries = 4, share_tries, on_retry = async |_, _| plain(|| dial.call_taking(1)).await.map(drop))]
    async fn async_hook(job: &Job, dial: &Job) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(tries = 4, share_tries, on_retry = |_, _| blocking(dial).map(drop))]
    async fn plain_hook(job: &Job, dial: &Job) -> Result<u32, Failed> {
        job.call()
    }
    assert_eq!(blocking_top(&Job::down()), Err(Failed(4)));
    assert_eq!(async_hook(&Job::down(), &Job::down()).await, Err(Failed(3)));
    assert_eq!(plain_hook(&Job::down(), &Job::down()).await, Err(Failed(3)));
}

#[tokio::test(start_paused = true)]
async fn a_deadline_drops_an_inner_wait_and_never_makes_an_unlimited_poll_return() {
    #[retry(tries = "unlimited", backoff = "fixed", when = |_| true, when_ok = |ready| !ready)]
    async fn poll(job: &Job) -> Result<bool, Failed> {
        Ok(job.call().is_ok())
    }
    let job = Job::down();
    let caller = within(250, || async { poll(&job).await.map(u32::from) });
    assert_eq!((caller.await, job.calls(), job.age()), (Err(TIMED_OUT), 3, 250));

    let job = Job::down();
    let unlimited = || Policy::new().unlimited().run(|| job.call_taking(0));
    let caller = within(250, || async { Ok(unlimited().await.expect("unlimited")) });
    assert_eq!(caller.await, Err(TIMED_OUT));
}

#[tokio::test(start_paused = true)]
async fn one_waiters_deadline_does_not_fail_a_shared_future() {
    let job = Job::failing(3);
    let refresh = plain(|| job.call_taking(0)).shared();
    assert_eq!(within(150, || refresh.clone()).await, Err(TIMED_OUT));
    assert_eq!(refresh.await, Ok(4));
}

#[tokio::test(start_paused = true)]
async fn the_attempts_that_give_up_sees_include_the_inner_retries() {
    #[retry(tries = 6, share_tries, give_up = |_, info| Ok((info.attempts, info.reason)))]
    async fn outer(job: &Job) -> Result<(u32, Reason), Failed> {
        Err(plain(|| job.call_taking(0)).await.unwrap_err())
    }
    let job = Job::down();
    assert_eq!((outer(&job).await, job.calls()), (Ok((6, Reason::Exhausted)), 6));
}

#[test]
fn a_task_that_runs_during_block_on_has_its_own_tries() {
    #[retry(blocking, tries = 1, share_tries)]
    fn run(runtime: &Runtime, awaited: &Job, spawned: &Arc<Job>) -> Option<()> {
        let spawned = spawned.clone();
        let task = runtime.spawn(async move { plain(|| spawned.call_taking(0)).await });
        runtime
            .block_on(async { tokio::join!(task, plain(|| awaited.call_taking(0))) })
            .0
            .ok()
            .map(drop)
    }
    let runtime = Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let (awaited, spawned) = (Job::down(), Arc::new(Job::down()));
    run(&runtime, &awaited, &spawned).unwrap();
    assert_eq!((awaited.calls(), spawned.calls()), (1, 4));
}

#[tokio::test(start_paused = true)]
async fn siblings_and_spawned_tasks_are_outside() {
    let (a, b, c) = (Job::down(), Job::down(), Job::down());
    let results = tokio::join!(
        shared(2, || plain(|| a.call_taking(1))),
        plain(|| b.call_taking(1)),
        within(150, || plain(|| c.call_taking(1))),
    );
    assert_eq!(results, (Err(Failed(2)), Err(Failed(4)), Err(TIMED_OUT)));

    let job = Arc::new(Job::down());
    let spawn = || {
        let job = job.clone();
        async { tokio::spawn(async move { plain(|| job.call_taking(1)).await }).await.unwrap() }
    };
    assert_eq!(shared(2, spawn).await, Err(Failed(8)));
}

#[test]
fn a_panic_leaves_no_limit_behind() {
    #[retry(blocking, tries = 1, share_tries)]
    fn panics() -> Option<()> {
        std::panic::resume_unwind(Box::new(()))
    }
    assert!(catch_unwind(panics).is_err());
    let job = Job::down();
    assert_eq!(Policy::new().base_ms(0).run_blocking(|| job.call()), Err(Failed(3)));
}
