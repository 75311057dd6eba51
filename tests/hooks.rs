//! `on_retry` and `give_up`.

mod support;

use std::error::Error;
use std::sync::Mutex;

use retry_core::{GiveUpInfo, Reason, RetryInfo, retry};
use support::{Failed, Job, send, sleep_ms};

struct Client {
    job: Job,
    dial: Job,
    log: Vec<String>,
}

impl Client {
    fn new(dial: Job) -> Self {
        Self { job: Job::down(), dial, log: Vec::new() }
    }

    async fn reconnect(&mut self) -> Result<u32, Failed> {
        self.dial.call_taking(10).await.map_err(|error| Failed(error.0 + 100))
    }

    #[retry(backoff = "fixed", on_retry = async |_, _| { self.reconnect().await?; Ok(()) }, keep(self))]
    async fn reconnecting(&mut self) -> Result<u32, Failed> {
        self.job.call()
    }

    #[retry(
        on_retry = async |error: &Failed, retry| -> Result<(), Failed> {
            if retry.attempt == 1 {
                return Ok(());
            }
            self.log.push(error.to_string());
            self.reconnect().await.map(drop)
        },
        give_up = async |error, info| {
            sleep_ms(1).await;
            self.log.push(format!("{error}, {} of {}", info.reason, info.attempts));
            Err(error)
        },
        keep(self),
    )]
    async fn reporting(&mut self) -> Result<u32, Failed> {
        self.job.call()
    }
}

#[tokio::test(start_paused = true)]
async fn an_async_hook_reconnects_before_each_wait() {
    let mut client = Client::new(Job::failing(0));
    assert_eq!(send(client.reconnecting()).await, Err(Failed(3)));
    assert_eq!((client.dial.calls(), client.job.gaps()), (2, vec![110, 110]));
}

#[tokio::test(start_paused = true)]
async fn a_hooks_error_ends_the_call_and_reaches_give_up() {
    let mut client = Client::new(Job::down());
    assert_eq!((client.reconnecting().await, client.job.age()), (Err(Failed(101)), 10));

    let mut client = Client::new(Job::down());
    assert_eq!(send(client.reporting()).await, Err(Failed(101)));
    assert_eq!(client.log, ["attempt 2 failed", "attempt 101 failed, hook_failed of 2"]);
}

#[tokio::test(start_paused = true)]
async fn the_hook_is_told_the_wait_that_is_slept() {
    #[retry(tries = 9, jitter = "full", on_retry = |error, retry| told.push((error.0, retry)))]
    async fn run(job: &Job, told: &mut Vec<(u32, RetryInfo)>) -> Result<u32, Failed> {
        job.call()
    }
    let (job, mut told) = (Job::down(), Vec::new());
    run(&job, &mut told).await.unwrap_err();
    assert_eq!(told.len(), 8);
    for (((error, retry), gap), attempt) in told.iter().zip(job.gaps()).zip(1..) {
        assert_eq!((*error, retry.attempt), (attempt, attempt));
        assert_eq!(retry.wait.as_nanos().div_ceil(1_000_000), gap);
    }
}

#[tokio::test(start_paused = true)]
async fn hooks_may_be_function_paths() {
    static SEEN: Mutex<Vec<u32>> = Mutex::new(Vec::new());
    fn note(_: &dyn Error, retry: RetryInfo) {
        SEEN.lock().unwrap().push(retry.attempt);
    }
    fn fall_back(error: Failed, info: GiveUpInfo) -> Result<u32, Failed> {
        Ok(error.0 * 10 + info.attempts)
    }
    #[retry(on_retry = note, give_up = fall_back)]
    async fn run(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    assert_eq!(send(run(&Job::down())).await, Ok(33));
    assert_eq!(*SEEN.lock().unwrap(), [1, 2]);
}

#[tokio::test(start_paused = true)]
async fn plain_hooks_and_an_async_fallback_do_not_ask_for_a_send_error() {
    #[retry(
        on_retry = |_, retry| { if retry.attempt == 2 { other.call()?; } Ok(()) },
        give_up = |error, info| Ok(Box::new(format!("{error}: {}", info.reason))),
    )]
    async fn plain(job: &Job, other: &Job) -> Result<Box<dyn ToString>, Box<dyn Error>> {
        Ok(Box::new(job.call()?))
    }
    #[retry(give_up = async |_error, _| Ok(other.call_taking(1).await?))]
    async fn fallback(job: &Job, other: &Job) -> Result<u32, Box<dyn Error>> {
        Ok(job.call()?)
    }
    let text = send(plain(&Job::down(), &Job::down())).await.unwrap().to_string();
    assert_eq!(text, "attempt 1 failed: hook_failed");
    assert_eq!(send(fallback(&Job::down(), &Job::failing(0))).await.unwrap(), 1);
}

#[tokio::test(start_paused = true)]
async fn give_up_may_consume_an_argument_and_runs_for_a_permanent_error() {
    #[retry(when = |_| false, give_up = |_, info| Ok((cached, info.attempts, info.reason)))]
    async fn run(job: &Job, cached: String) -> Result<(String, u32, Reason), Failed> {
        job.call().map(|_| (cached.clone(), 0, Reason::Exhausted))
    }
    assert_eq!(run(&Job::down(), "old".into()).await, Ok(("old".into(), 1, Reason::Permanent)));
}

#[tokio::test(start_paused = true)]
async fn with_when_ok_a_hooks_error_replaces_the_value() {
    #[retry(when = |_| true, when_ok = |_| true, on_retry = async |outcome, _| outcome.and(Err(Failed(77))))]
    async fn run(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    assert_eq!(run(&Job::failing(0)).await, Err(Failed(77)));
}

#[tokio::test(start_paused = true)]
#[deny(warnings)]
async fn a_hook_may_change_the_original_of_a_clone() {
    #[rustfmt::skip]
    #[retry(clone(token), on_retry = async |_, _| { token.push('!') })]
    async fn run(mut token: String) -> Result<(), String> {
        Err(token)
    }
    assert_eq!(send(run("a".into())).await, Err("a!!".into()));
}

#[tokio::test(start_paused = true)]
async fn a_test_can_build_what_a_hook_gets() {
    #[retry(tries = 2, jitter = "none", on_retry = |_, retry| seen.0 = Some(retry), give_up = |error, info| { seen.1 = Some(info); Err(error) })]
    async fn run(seen: &mut (Option<RetryInfo>, Option<GiveUpInfo>)) -> Result<(), Failed> {
        Err(Failed(1))
    }
    let mut seen = (None, None);
    run(&mut seen).await.unwrap_err();
    assert_eq!(
        seen,
        (Some(RetryInfo::new(1, support::ms(100))), Some(GiveUpInfo::new(2, Reason::Exhausted)))
    );
}

#[tokio::test(start_paused = true)]
async fn a_move_closure_changes_the_variable_and_not_a_copy() {
    #[retry(tries = 9, keep(host), on_retry = move |_, _| host += 1, when = move |_| { left -= 1; left > 0 })]
    async fn fail_over(mut host: u32, mut left: u32) -> Result<(), u32> {
        Err(host)
    }
    assert_eq!(fail_over(0, 3).await, Err(2));
}
