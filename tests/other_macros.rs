//! `#[async_trait]` and `#[instrument]` around the attribute. `tests/editions` runs this too.

#![deny(warnings)]

mod support;

use std::cell::Cell;
use std::error::Error;
use std::future::Future;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use async_trait::async_trait;
use retry_core::retry;
use support::{Failed, Job, send};
use tracing::instrument;

#[derive(Debug)]
struct Client {
    job: Job,
    tries: u32,
    spans: Vec<Option<tracing::Id>>,
}

fn client() -> Client {
    Client { job: Job::down(), tries: 4, spans: Vec::new() }
}

impl Client {
    fn note_span(&mut self) -> Result<u32, Failed> {
        self.spans.push(tracing::Span::current().id());
        self.job.call()
    }

    /// Each call made four attempts, all in one span of its own.
    fn assert_one_span_a_call(&self, calls: usize) {
        assert_eq!(self.job.calls(), 4 * calls);
        for attempts in self.spans.chunks(4) {
            assert!(
                attempts[0].is_some() && attempts.iter().all(|span| *span == attempts[0]),
                "{:?}",
                attempts
            );
        }
    }

    #[instrument]
    #[retry(tries = self.tries, clone(text), keep(self))]
    async fn above(&mut self, text: String) -> Result<u32, Failed> {
        drop(text);
        self.note_span()
    }

    #[retry(tries = self.tries, clone(text), keep(self))]
    #[instrument]
    async fn below(&mut self, text: String) -> Result<u32, Failed> {
        drop(text);
        self.note_span()
    }

    #[instrument(err, ret, skip(self))]
    #[instrument(err, skip_all)]
    #[retry(tries = self.tries, keep(self, count, cell))]
    async fn twice_above(&mut self, mut count: u32, cell: Cell<u32>) -> Result<u32, Failed> {
        count += cell.get();
        self.note_span().map(|_| count)
    }

    #[instrument(err)]
    #[retry(blocking, tries = self.tries, base_ms = 0, keep(self))]
    fn blocking(&mut self) -> Result<u32, Failed> {
        self.note_span()
    }
}

#[async_trait]
trait Store: Send + Sync {
    fn job(&self) -> &Job;

    async fn plain(
        &mut self,
        batch: Vec<u8>,
        pair: (u32, Cell<u32>),
        log: &mut Vec<usize>,
    ) -> Result<u32, Box<dyn Error>>;
    async fn shared(self: Arc<Self>) -> Option<u32>;
    async fn owned(self: Box<Self>) -> Result<usize, Failed>;
    async fn traced_above(&mut self, text: String) -> Result<u32, Failed>;
    async fn traced_below(&mut self, text: String) -> Result<u32, Failed>;

    #[retry(tries = 2)]
    async fn provided<'a>(&self, text: &'a str, _: String) -> Result<&'a str, Failed> {
        self.job().call().map(|_| text)
    }
}

#[async_trait]
impl Store for Client {
    fn job(&self) -> &Job {
        &self.job
    }

    #[retry(tries = self.tries, clone(batch), keep(self, total, step, log))]
    async fn plain(
        &mut self,
        mut batch: Vec<u8>,
        (mut total, step): (u32, Cell<u32>),
        log: &mut Vec<usize>,
    ) -> Result<u32, Box<dyn Error>> {
        self.tries = 1;
        total += step.get();
        log.push(batch.drain(..).count() + total as usize);
        Ok(self.job.call()?)
    }

    #[retry(tries = self.tries, clone(self))]
    async fn shared(self: Arc<Self>) -> Option<u32> {
        tokio::spawn(async move { self.job.call().ok() }).await.ok()?
    }

    #[retry(keep(self))]
    async fn owned(mut self: Box<Self>) -> Result<usize, Failed> {
        self.spans.push(None);
        self.job.call().map(|_| self.spans.len())
    }

    #[instrument(err)]
    #[retry(tries = self.tries, clone(text), keep(self))]
    async fn traced_above(&mut self, text: String) -> Result<u32, Failed> {
        drop(text);
        self.note_span()
    }

    #[retry(tries = self.tries, clone(text), keep(self))]
    #[instrument(err)]
    async fn traced_below(&mut self, text: String) -> Result<u32, Failed> {
        drop(text);
        self.note_span()
    }
}

#[tokio::test(start_paused = true)]
async fn async_trait_methods_and_defaults() {
    let mut store: Box<dyn Store> = Box::new(client());
    let mut log = Vec::new();
    let error = store.plain(vec![0; 10], (0, Cell::new(1)), &mut log).await.unwrap_err();
    assert_eq!((error.to_string(), log), ("attempt 4 failed".to_owned(), vec![11, 12, 13, 14]));
    assert_eq!(store.provided("text", String::new()).await, Err(Failed(6)));

    assert_eq!(Arc::new(Client { job: Job::failing(3), ..client() }).shared().await, Some(4));
    assert_eq!(Box::new(Client { job: Job::failing(2), ..client() }).owned().await, Ok(3));
}

#[tokio::test(start_paused = true)]
async fn async_trait_without_send() {
    #[async_trait(?Send)]
    trait Local {
        #[retry]
        async fn run(job: Rc<Job>) -> Result<u32, Failed> {
            job.call()
        }
    }
    impl Local for () {}
    assert_eq!(<()>::run(Rc::new(Job::failing(2))).await, Ok(3));
}

#[tokio::test(start_paused = true)]
async fn instrument_in_either_order_puts_one_span_around_all_attempts() {
    let _subscriber = tracing::subscriber::set_default(tracing_subscriber::registry());
    let mut client = client();
    assert_eq!(send(client.above(String::new())).await, Err(Failed(4)));
    assert_eq!(send(client.below(String::new())).await, Err(Failed(8)));
    assert_eq!(send(client.twice_above(0, Cell::new(1))).await, Err(Failed(12)));
    assert_eq!(client.traced_above(String::new()).await, Err(Failed(16)));
    assert_eq!(client.traced_below(String::new()).await, Err(Failed(20)));
    assert_eq!(client.blocking(), Err(Failed(24)));
    client.assert_one_span_a_call(6);
}

#[tokio::test(start_paused = true)]
async fn instrument_above_a_pinned_block_keeps_what_is_kept() {
    type Reply<'a> = Pin<Box<dyn Future<Output = Option<()>> + Send + 'a>>;

    #[instrument(skip_all)]
    #[retry(keep(offset, seen))]
    fn resume(mut offset: u32, seen: &mut Vec<u32>) -> Reply<'_> {
        Box::pin(async move {
            seen.push(offset);
            offset += 1;
            None
        })
    }
    let mut seen = Vec::new();
    assert_eq!((resume(0, &mut seen).await, seen), (None, vec![0, 1, 2]));
}
