//! What the functions of the pair tests work on.

use std::future::{Ready, ready};
use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::Either;
use retry_core::{Backoff, Breaker, Budget, Hedge, Jitter, Policy, Throttle, Timer, retry};
use tokio::time::{Instant, Sleep, sleep};

use crate::fault::Fault;

pub type Outcome = Result<u32, Fault>;

/// The values of the keys, and a server. By default no key changes the course of a call.
pub struct Client {
    /// For each request, its milliseconds and its outcome. Any further one gives `Ok(1)` at once.
    pub replies: Vec<(u64, Outcome)>,
    pub schedule: Schedule,
    pub policy: Policy,
    pub max_hint: Duration,
    pub max_elapsed: Duration,
    pub reset_after: Duration,
    pub timeout: Duration,
    pub deadline: Duration,
    pub cancel_after: Duration,
    pub makes_progress: bool,
    pub name: String,
    pub budget: Budget,
    pub throttle: Throttle,
    pub breaker: Breaker,
    pub hedge: Hedge,
    pub timer: Noting,
    pub requests: AtomicUsize,
    pub calls_inner: bool,
    pub notes: Mutex<Vec<String>>,
}

pub struct Schedule {
    pub tries: u32,
    pub backoff: Backoff,
    pub base: Duration,
    pub factor: f64,
    pub max_wait: Duration,
    pub jitter: Jitter,
}

impl Client {
    pub fn replying(replies: &[(u64, Outcome)]) -> Self {
        let hour = Duration::from_secs(3_600);
        Self {
            replies: replies.to_vec(),
            schedule: Schedule {
                tries: 3,
                backoff: Backoff::Exp,
                base: Duration::from_millis(100),
                factor: 2.0,
                max_wait: hour,
                jitter: Jitter::Spread,
            },
            policy: Policy::new(),
            max_hint: hour,
            max_elapsed: hour,
            reset_after: hour,
            timeout: hour,
            deadline: hour,
            cancel_after: hour,
            makes_progress: false,
            name: "named".to_owned(),
            budget: Budget::new(0.0, 100),
            throttle: Throttle::new(),
            breaker: Breaker::new().failures(2),
            hedge: Hedge::new(1.0).after(hour),
            timer: Noting::default(),
            requests: 0.into(),
            calls_inner: false,
            notes: Mutex::default(),
        }
    }

    pub fn failing(times: usize) -> Self {
        Self::replying(&vec![(0, Err(Fault::Unavailable)); times])
    }

    pub fn note(&self, note: impl ToString) {
        self.notes.lock().unwrap().push(note.to_string());
    }

    pub fn progress(&self) -> usize {
        if self.makes_progress { self.requests.load(Relaxed) } else { 0 }
    }

    /// The time that the next request takes, and its outcome.
    pub fn request(&self, label: &str) -> (Duration, Outcome) {
        if self.calls_inner {
            self.inner(label);
        }
        let reply = self.replies.get(self.requests.fetch_add(1, Relaxed));
        let (ms, outcome) = reply.copied().unwrap_or((0, Ok(1)));
        (Duration::from_millis(ms), outcome)
    }

    #[retry(blocking, tries = 9, base_ms = 0)]
    fn inner(&self, label: &str) -> Option<()> {
        self.note(label);
        None
    }
}

/// The `&mut self` of each function, which hooks and a kept body change.
pub struct Caller {
    pub client: Arc<Client>,
    pub changes: Vec<String>,
}

impl Caller {
    pub fn change(&mut self, change: impl ToString) {
        self.changes.push(change.to_string());
    }

    pub async fn change_later(&mut self, change: impl ToString) {
        tokio::task::yield_now().await;
        self.change(change);
    }
}

impl Deref for Caller {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

/// Tokio's timer, with a note of each sleep.
#[derive(Default)]
pub struct Noting {
    pub sleeps: Mutex<Vec<Duration>>,
    pub skips_sleeps: bool,
}

impl Timer for Noting {
    type Instant = Instant;
    type Sleep = Either<Ready<()>, Sleep>;

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, wait: Duration) -> Self::Sleep {
        self.sleeps.lock().unwrap().push(wait);
        if self.skips_sleeps { Either::Left(ready(())) } else { Either::Right(sleep(wait)) }
    }
}
