//! `testing::Scope`. A wait that was not skipped would take an hour.

mod support;

use std::io;
use std::time::Duration;

use retry_core::testing::{Retry, Scope};
use retry_core::{Jitter, Policy, retry};
use support::{Failed, Job, TIMED_OUT, ms, send};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

const HOUR: u64 = 3_600_000;

#[retry(tries = 4, base_ms = HOUR)]
async fn slow(job: &Job) -> Result<u32, Failed> {
    job.call()
}

fn waits(retries: &[Retry]) -> Vec<Duration> {
    retries.iter().map(|retry| retry.wait).collect()
}

#[tokio::test]
async fn skips_waits_around_real_io_and_returns_what_was_retried() {
    #[retry(base_ms = HOUR, jitter = "none", timeout_ms = 60_000)]
    async fn read(address: std::net::SocketAddr) -> io::Result<u8> {
        TcpStream::connect(address).await?.read_u8().await
    }
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        for reply in ["", "", "!"] {
            listener.accept().await.unwrap().0.write_all(reply.as_bytes()).await.unwrap();
        }
    });
    let (result, retries) = send(Scope::new().run(read(address))).await;
    assert_eq!((result.unwrap(), waits(&retries)), (b'!', vec![ms(HOUR), ms(2 * HOUR)]));
    assert!(retries[1].function.ends_with("::read"), "{retries:?}");
    assert_eq!(
        (retries[1].attempt, retries[1].error_type),
        (2, std::any::type_name::<io::Error>())
    );
}

#[tokio::test]
async fn the_seed_decides_the_jitter() {
    let run = async |seed| waits(&Scope::new().seed(seed).run(slow(&Job::down())).await.1);
    assert_eq!(run(1).await, run(1).await);
    assert_ne!(run(1).await, run(2).await);
    let listed =
        |seed| Scope::new().seed(seed).run_blocking(|| Vec::from_iter(Policy::new().waits())).0;
    assert_eq!(listed(1), listed(1));
    assert_ne!(listed(1), listed(2));
}

#[tokio::test(start_paused = true)]
async fn a_scope_sees_and_changes_only_its_own_future() {
    let (a, b, outside) = (Job::failing(1), Job::failing(2), Job::failing(1));
    let ((_, in_a), (_, in_b), _) =
        tokio::join!(Scope::new().run(slow(&a)), Scope::new().run(slow(&b)), slow(&outside));
    assert_eq!((in_a.len(), in_b.len()), (1, 2));
    assert!(outside.gaps()[0] >= HOUR.into() && b.gaps() == [0, 0]);

    let nested = Scope::new().run(async {
        let (_, inner) = Scope::new().run(slow(&Job::failing(2))).await;
        slow(&Job::failing(1)).await.map(|_| inner.len())
    });
    let (inner, outer) = nested.await;
    assert_eq!((inner, outer.len()), (Ok(2), 1));
}

#[tokio::test(start_paused = true)]
async fn keep_waits_sleeps_them() {
    let job = Job::down();
    let (_, retries) = Scope::new().seed(3).keep_waits().run(slow(&job)).await;
    assert_eq!(
        job.gaps(),
        Vec::from_iter(waits(&retries).iter().map(|wait| wait.as_nanos().div_ceil(1_000_000)))
    );
    assert_eq!(retries, Scope::new().seed(3).run(slow(&Job::down())).await.1);
}

const HOURLY: Policy = Policy::new().tries(99).base_ms(HOUR).factor(1.0).jitter(Jitter::None);

#[tokio::test(start_paused = true)]
async fn skipped_waits_count_towards_their_own_functions_limits() {
    #[retry(policy = HOURLY, deadline_ms = 2 * HOUR + 50, attempt = n)]
    async fn hangs_at_last(job: &Job) -> Result<u32, Failed> {
        job.call_taking(if n == 3 { HOUR } else { 1 }).await
    }
    let job = Job::down();
    let limited = || HOURLY.max_elapsed_ms(7 * HOUR / 2).run_blocking(|| job.call());
    assert_eq!(Scope::new().run_blocking(limited).0, Err(Failed(4)));
    let job = Job::down();
    assert_eq!((Scope::new().run(hangs_at_last(&job)).await.0, job.age()), (Err(TIMED_OUT), 50));
}

#[tokio::test]
async fn and_not_towards_an_enclosing_deadline() {
    #[retry(tries = 1, deadline_ms = 60_000)]
    async fn all(jobs: &[Job]) -> Result<Vec<u32>, Failed> {
        futures_util::future::try_join_all(jobs.iter().map(slow)).await
    }
    let jobs = Vec::from_iter((0..100).map(|_| Job::failing(1)));
    assert_eq!(Scope::new().run(all(&jobs)).await.0, Ok(vec![2; 100]));
}

#[tokio::test(start_paused = true)]
async fn an_unlimited_loop_neither_spins_nor_grows() {
    let job = Job::down();
    let endless = tokio::time::timeout(ms(5_000), HOURLY.unlimited().run(|| async { job.call() }));
    let (result, retries) = Scope::new().run(endless).await;
    assert!(result.is_err());
    assert_eq!((job.calls(), retries.len()), (5_101, 1_000));
}

#[test]
fn a_task_that_runs_during_block_on_is_outside() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap();
    let task = runtime.spawn(async {
        let job = Job::failing(2);
        let result = slow(&job).await;
        assert_ne!(job.gaps(), [3 * HOUR / 2, 3 * HOUR].map(u128::from), "it draws its own jitter");
        result
    });
    let both = async { (slow(&Job::failing(1)).await, task.await.unwrap()) };
    let (results, retries) = Scope::new().run_blocking(|| runtime.block_on(both));
    assert_eq!((results, retries.len()), ((Ok(2), Ok(3)), 1));
}

#[tokio::test]
async fn a_record_has_the_name_of_its_call() {
    let (job, name) = (Job::failing(2), String::from("list files"));
    let call = retry_core::retrying!(name = name, base_ms = HOUR, async { job.call() });
    let retries = Scope::new().run(call).await.1;
    assert_eq!(Vec::from_iter(retries.iter().map(|retry| retry.function)), ["list files"; 2]);
}

#[tokio::test]
async fn a_scope_follows_its_future_to_another_task() {
    let mut scope = Box::pin(Scope::new().run(async { slow(&Job::failing(2)).await }));
    assert!(futures_util::poll!(&mut scope).is_pending());
    let (result, retries) =
        tokio::time::timeout(ms(60_000), tokio::spawn(scope)).await.unwrap().unwrap();
    assert_eq!((result, retries.len()), (Ok(3), 2));
}

#[test]
fn every_retry_of_a_call_that_ends_is_returned() {
    for policy in [HOURLY.tries(1_201), HOURLY.unlimited().max_elapsed_ms(1_200 * HOUR + HOUR / 2)]
    {
        let (_, retries) = Scope::new().run_blocking(|| policy.run_blocking(|| None::<()>));
        assert_eq!(retries.len(), 1_200);
    }
}
