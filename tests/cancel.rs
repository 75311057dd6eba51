//! `cancel`.

mod support;

use retry_core::{Reason, retry};
use support::{Failed, Job, send, sleep_ms};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio_util::sync::CancellationToken;

#[retry(
    base_ms = 1_000,
    backoff = "fixed",
    cancel = stop.notified(),
    on_retry = |_, _| *hooks += 1,
    give_up = |error, info| Ok((error, info.reason)),
)]
async fn run(
    job: &Job,
    attempt_ms: u64,
    stop: &Notify,
    hooks: &mut u32,
) -> Result<(Failed, Reason), Failed> {
    Err(job.call_taking(attempt_ms).await.unwrap_err())
}

/// The error, the reason, the time and the hooks run, with a signal at `signal_ms`.
async fn signalled(attempt_ms: u64, signal_ms: u64) -> (Failed, Reason, u128, u32) {
    let (job, stop, mut hooks) = (Job::down(), Notify::new(), 0);
    let call = async { (send(run(&job, attempt_ms, &stop, &mut hooks)).await.unwrap(), job.age()) };
    let (((error, reason), age), ()) = tokio::join!(call, async {
        sleep_ms(signal_ms).await;
        stop.notify_waiters();
    });
    (error, reason, age, hooks)
}

#[tokio::test(start_paused = true)]
async fn a_signal_ends_the_wait_with_the_last_error() {
    assert_eq!(signalled(0, 5).await, (Failed(1), Reason::Cancelled, 5, 1));
    assert_eq!(signalled(0, 9_000).await, (Failed(3), Reason::Exhausted, 2_000, 2));
}

#[tokio::test(start_paused = true)]
async fn a_signal_during_an_attempt_lets_it_finish_and_is_not_missed() {
    assert_eq!(signalled(50, 5).await, (Failed(1), Reason::Cancelled, 50, 0));
}

#[tokio::test(start_paused = true)]
async fn a_lazy_signal_is_polled_before_the_first_attempt() {
    #[retry(cancel = async { stop.notified().await })]
    async fn run(job: &Job, stop: &Notify) -> Result<u32, Failed> {
        stop.notify_waiters();
        job.call()
    }
    assert_eq!(run(&Job::down(), &Notify::new()).await, Err(Failed(1)));
}

#[tokio::test(start_paused = true)]
async fn the_first_attempt_goes_even_after_the_signal() {
    #[retry(cancel = async {})]
    async fn run(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    assert_eq!(run(&Job::failing(0)).await, Ok(1));
    assert_eq!(run(&Job::down()).await, Err(Failed(1)));
}

#[tokio::test(start_paused = true)]
async fn the_signal_may_borrow_a_field_or_an_owned_argument() {
    struct Worker {
        token: CancellationToken,
        attempts: u32,
    }
    impl Worker {
        #[retry(tries = "unlimited", base_ms = 0, cancel = self.token.cancelled(), keep(self))]
        async fn run(&mut self) -> Option<()> {
            self.attempts += 1;
            if self.attempts == 5 {
                self.token.cancel();
            }
            None
        }
    }
    #[retry(cancel = token.cancelled(), give_up = async |(), _| Some(token))]
    async fn owned(token: CancellationToken) -> Option<CancellationToken> {
        token.cancel();
        None
    }
    let mut worker = Worker { token: CancellationToken::new(), attempts: 0 };
    assert_eq!((send(worker.run()).await, worker.attempts), (None, 5));
    assert!(send(owned(CancellationToken::new())).await.unwrap().is_cancelled());
}

#[tokio::test(start_paused = true)]
async fn a_signal_during_a_hook_is_not_missed() {
    #[retry(cancel = sleep_ms(5), on_retry = async |_, _| sleep_ms(10).await)]
    async fn run(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(backoff = "fixed", cancel = sleep_ms(100))]
    async fn no_hook(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    let job = Job::down();
    assert_eq!((run(&job).await, job.age()), (Err(Failed(1)), 10));
    assert_eq!(no_hook(&Job::down()).await, Err(Failed(1)), "a tie goes to the signal");
}

#[tokio::test(start_paused = true)]
async fn a_cloned_signal_borrows_nothing_and_keeps_the_future_send() {
    struct Worker {
        token: CancellationToken,
        not_sync: Box<dyn Fn() -> u32 + Send>,
    }
    impl Worker {
        #[retry(cancel = self.token.clone().cancelled_owned(), keep(self))]
        async fn run(&mut self, job: &Job) -> Result<u32, Failed> {
            Ok(job.call_taking(1).await? + (self.not_sync)())
        }
    }
    let mut worker = Worker { token: CancellationToken::new(), not_sync: Box::new(|| 10) };
    assert_eq!(send(worker.run(&Job::failing(2))).await, Ok(13));
}

#[tokio::test(start_paused = true)]
async fn the_signal_may_be_an_owned_future_or_change_what_is_kept() {
    #[retry(tries = "unlimited", cancel = stop)]
    async fn owned(job: &Job, stop: oneshot::Receiver<()>) -> Result<u32, Failed> {
        job.call()
    }
    #[retry(tries = "unlimited", cancel = stop.recv(), keep(stop))]
    async fn kept(job: &Job, stop: mpsc::Receiver<()>) -> Result<u32, Failed> {
        job.call()
    }
    let (one, many) = (oneshot::channel().1, mpsc::channel(1).1);
    assert_eq!(send(owned(&Job::down(), one)).await, Err(Failed(1)));
    assert_eq!(send(kept(&Job::down(), many)).await, Err(Failed(1)));
}
