//! `retrying!`. `tests/editions` runs this too.

#![deny(warnings)]

mod support;

use std::cell::Cell;
use std::error::Error;
use std::io;

use async_trait::async_trait;
use retry_core::{Policy, Reason, retrying, transient};
use support::{Failed, Job, send, sleep_ms};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

#[tokio::test(start_paused = true)]
async fn the_body_is_an_async_block_a_future_or_with_blocking_a_plain_one() {
    let job = Job::down();
    assert_eq!(send(retrying!(async { job.call() })).await, Err(Failed(3)));
    assert_eq!(send(retrying!(tries = 2, job.call_taking(1),)).await, Err(Failed(5)));
    assert_eq!(retrying!(blocking, base_ms = 0, { job.call() }), Err(Failed(8)));
    assert_eq!(retrying!(base_ms = 0, blocking, job.call().ok()), None);
    assert_eq!(job.calls(), 11);
}

#[tokio::test(start_paused = true)]
async fn a_question_mark_and_return_leave_only_the_attempt() {
    let job = Job::failing(2);
    let result = retrying!(tries = 4, attempt = n, async {
        let number = job.call()?;
        if n == 3 {
            return Err(Failed(0));
        }
        Ok(number)
    });
    assert_eq!(result.await, Ok(4));

    let job = Job::failing(2);
    let result: Result<u32, Box<dyn Error>> =
        retrying!(blocking, base_ms = 0, { Ok(job.call()? + 1) });
    assert_eq!(result.unwrap(), 4);
}

#[tokio::test(start_paused = true)]
async fn predicates_and_hooks_infer_their_types_and_may_change_variables() {
    let (job, mut waits, fallback) = (Job::down(), Vec::new(), String::from("cached"));
    let call = retrying!(
        jitter = "none",
        when = |error| error.kind() == io::ErrorKind::Other,
        on_retry = async |_, retry| waits.push(retry.wait.as_millis()),
        give_up = async |_, info| Ok(format!("{} {}", fallback, info.reason)),
        async { job.call().map(|number| number.to_string()).map_err(io::Error::other) }
    );
    assert_eq!(send(call).await.unwrap(), "cached exhausted");
    assert_eq!((waits, fallback.len()), (vec![100, 200], 6));
}

#[tokio::test(start_paused = true)]
async fn kept_names_arrive_as_mut_refs_and_clones_start_afresh() {
    async fn upload(
        job: &Job,
        batch: Vec<u8>,
        sent: &mut Vec<u8>,
    ) -> Result<(u32, Vec<u8>), Failed> {
        let (mut offset, mut not_sync) = (0, Cell::new(0));
        retrying!(keep(sent, offset, not_sync), clone(batch), async {
            sleep_ms(1).await;
            sent.append(&mut batch);
            *offset += 1;
            not_sync.set(*offset);
            job.call()
        })
        .await?;
        Ok((not_sync.get(), batch))
    }
    let mut sent = Vec::new();
    assert_eq!(send(upload(&Job::failing(2), vec![1, 2], &mut sent)).await, Ok((3, vec![1, 2])));
    assert_eq!(sent, [1, 2, 1, 2, 1, 2]);
}

#[derive(Clone)]
struct Client {
    policy: Policy,
    connection: Option<u32>,
    dials: u32,
}

impl Client {
    async fn by_mut(&mut self) -> io::Result<u32> {
        retrying!(
            policy = self.policy,
            when = transient,
            timeout_ms = 5,
            keep(self),
            on_timeout = || self.connection = None,
            async {
                self.policy = Policy::new().tries(1);
                self.dials += u32::from(self.connection.is_none());
                let connection = *self.connection.get_or_insert(self.dials);
                sleep_ms(if connection < 4 { 99 } else { 1 }).await;
                Ok(connection)
            }
        )
        .await
    }

    fn by_value(mut self) -> u32 {
        let _ = retrying!(blocking, base_ms = 0, keep(self), self.dial());
        let _ = retrying!(blocking, base_ms = 0, clone(self), self.dial());
        self.dials
    }

    fn dial(&mut self) -> Option<()> {
        self.dials += 1;
        None
    }
}

#[async_trait]
trait Dial {
    async fn boxed(&mut self) -> Option<()>;
}

#[async_trait]
impl Dial for Client {
    async fn boxed(&mut self) -> Option<()> {
        retrying!(policy = self.policy, keep(self), async { self.dial() }).await
    }
}

#[tokio::test(start_paused = true)]
async fn self_can_be_kept_or_cloned() {
    let client = Client { policy: Policy::new().tries(4), connection: None, dials: 0 };
    assert_eq!(send(client.clone().by_mut()).await.unwrap(), 4);
    assert_eq!(client.clone().by_value(), 3);
    let mut client = client;
    assert_eq!((client.boxed().await, client.dials), (None, 4));
}

#[tokio::test(start_paused = true)]
async fn it_can_be_spawned_inside_an_async_move_and_be_nested() {
    let job = Job::down();
    let task = tokio::spawn(async move {
        retrying!(tries = 2, async {
            let boxed = retrying!(async { job.call().map_err(Box::<dyn Error>::from) });
            boxed.await.map_err(|error| error.to_string())
        })
        .await
    });
    assert_eq!(task.await.unwrap(), Err("attempt 6 failed".into()));
}

#[tokio::test(start_paused = true)]
async fn cancel_reads_a_token_or_changes_what_is_kept() {
    let (token, mut stop) = (CancellationToken::new(), mpsc::channel::<()>(1).1);
    token.cancel();
    let reason = |(), info: retry_core::GiveUpInfo| Some(info.reason);
    let by_token = retrying!(cancel = token.cancelled(), give_up = reason, async { None });
    assert_eq!(send(by_token).await, Some(Reason::Cancelled));
    let by_channel = retrying!(cancel = stop.recv(), keep(stop), give_up = reason, async { None });
    assert_eq!(send(by_channel).await, Some(Reason::Cancelled));
}

#[tokio::test(start_paused = true)]
async fn a_body_from_macro_rules_stays_whole() {
    macro_rules! twice {
        ($body:expr) => {
            retrying!(tries = 2, $body).await
        };
    }
    let job = Job::down();
    assert_eq!(
        [twice!(async { job.call() }), twice!(job.call_taking(1))],
        [Err(Failed(2)), Err(Failed(4))]
    );
}
