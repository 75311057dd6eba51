//! A server that answers at once as it is told, and calls that test a throttle on it.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use retry_core::{Throttle, retry};
use tokio::task::JoinSet;
use tokio::time::Instant;

use crate::model::api::Error;

pub const SECOND: Duration = Duration::from_secs(1);

pub struct Probe {
    pub throttle: Throttle,
    started: Instant,
    answer: Mutex<Result<(), Error>>,
    /// Who sent each request, and in which millisecond.
    sent: Mutex<Vec<(u32, u128)>>,
}

impl Probe {
    pub fn new(throttle: Throttle) -> Arc<Self> {
        let (answer, sent) = (Mutex::new(Ok(())), Mutex::default());
        Arc::new(Self { throttle, started: Instant::now(), answer, sent })
    }

    pub fn at_most(per_second: f64) -> Arc<Self> {
        Self::new(Throttle::new().at_most(per_second))
    }

    pub fn answer(&self, answer: Result<(), Error>) {
        *self.answer.lock().unwrap() = answer;
    }

    pub fn request(&self, caller: u32) -> Result<(), Error> {
        self.sent.lock().unwrap().push((caller, self.age()));
        *self.answer.lock().unwrap()
    }

    #[retry(tries = 6, base_ms = 500, when = Error::verdict, throttle = &self.throttle)]
    pub async fn call(&self, caller: u32) -> Result<(), Error> {
        self.request(caller)
    }

    #[retry(tries = 1, max_hint_ms = 30_000, when = Error::verdict, throttle = &self.throttle)]
    pub async fn call_once(&self, answer: Result<(), Error>) -> Result<(), Error> {
        answer
    }

    pub async fn refuse_one(&self, hint: Duration) {
        let refusal = Err(Error::Refused(hint));
        assert_eq!(self.call_once(refusal).await, refusal);
    }

    /// Makes `count` calls at once, a task each.
    pub fn spawn<F>(
        self: &Arc<Self>,
        count: u32,
        call: impl Fn(Arc<Self>, u32) -> F,
    ) -> JoinSet<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        (0..count).map(|caller| call(self.clone(), caller)).collect()
    }

    pub async fn batch(self: &Arc<Self>, count: u32) -> Vec<Result<(), Error>> {
        self.spawn(count, |probe, caller| async move { probe.call(caller).await }).join_all().await
    }

    /// Calls that have joined the line, and that nobody polls.
    pub async fn park(&self, count: u32) -> Vec<Pin<Box<impl Future<Output = Result<(), Error>>>>> {
        let mut calls: Vec<_> = (0..count).map(|caller| Box::pin(self.call(caller))).collect();
        for call in &mut calls {
            assert!(poll_fn(|cx| Poll::Ready(call.as_mut().poll(cx))).await.is_pending());
        }
        calls
    }

    pub fn callers(&self) -> Vec<u32> {
        self.sent.lock().unwrap().iter().map(|(caller, _)| *caller).collect()
    }

    pub fn times(&self) -> Vec<u128> {
        self.sent.lock().unwrap().iter().map(|(_, time)| *time).collect()
    }

    /// In milliseconds.
    pub fn age(&self) -> u128 {
        self.started.elapsed().as_millis()
    }
}
