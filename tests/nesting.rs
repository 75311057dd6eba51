//! `share_tries`, and a deadline around other functions.

mod support;

use std::panic::catch_unwind;
use std::sync::Arc;

use retry_core::{Policy, Reason, retry};
use support::timer::Counting;
use support::{Failed, Job, TIMED_OUT, send, sleep_ms};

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
async fn an_inner_function_starts_no_wait_past_an_enclosing_deadline() {
    let job = Job::down();
    assert_eq!(
        (within(230, || plain(|| job.call_taking(20))).await, job.age()),
        (Err(Failed(2)), 140)
    );
    for (outer, inner) in [(150, 9_000), (9_000, 150)] {
        let job = Job::down();
        let result = within(outer, || within(inner, || shared(9, || job.call_taking(0)))).await;
        assert_eq!((result, job.age()), (Err(Failed(2)), 100));
    }
    let job = Job::down();
    let late = within(250, || async {
        sleep_ms(100).await;
        within(200, || plain(|| job.call_taking(0))).await
    });
    assert_eq!((late.await, job.age()), (Err(Failed(2)), 200));
    let job = Job::down();
    assert_eq!(within(50, || plain(|| job.call_taking(99))).await, Err(TIMED_OUT));
}

#[tokio::test(start_paused = true)]
async fn a_deadline_crosses_timers_and_takes_no_tries() {
    #[retry(tries = 2, backoff = "fixed", deadline_ms = 650, timer = timer, give_up = |error, info| Ok((error, info.reason)))]
    async fn outer(job: &Job, timer: &Counting) -> Result<(Failed, Reason), Failed> {
        Err(plain(|| job.call_taking(0)).await.unwrap_err())
    }
    let job = Job::down();
    assert_eq!(
        (outer(&job, &Counting::default()).await, job.age()),
        (Ok((Failed(7), Reason::Exhausted)), 600)
    );
}

#[tokio::test(start_paused = true)]
async fn siblings_and_spawned_tasks_are_outside() {
    let (a, b, c) = (Job::down(), Job::down(), Job::down());
    let results = tokio::join!(
        shared(2, || plain(|| a.call_taking(1))),
        plain(|| b.call_taking(1)),
        within(150, || plain(|| c.call_taking(1))),
    );
    assert_eq!(results, (Err(Failed(2)), Err(Failed(4)), Err(Failed(2))));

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
