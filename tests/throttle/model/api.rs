//! One client's connection to a modelled server, which notes what became of each request.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use retry_core::{Rejected, TimedOut, Verdict};
use tokio::time::{Instant, sleep};

use super::server::{Reply, Server, Spec};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    /// With a hint, which is zero if there was none.
    Refused(Duration),
    Rejected,
    TimedOut,
}

impl Error {
    pub fn verdict(&self) -> Verdict {
        match *self {
            Self::Refused(hint) => Verdict::After(hint),
            Self::Rejected => Verdict::Stop,
            Self::TimedOut => Verdict::Retry,
        }
    }
}

impl From<Rejected> for Error {
    fn from(_: Rejected) -> Self {
        Self::Rejected
    }
}

impl From<TimedOut> for Error {
    fn from(_: TimedOut) -> Self {
        Self::TimedOut
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Accepted,
    /// Refused, and sent before any refusal had come back, so no client could have known.
    FirstWave,
    Refused,
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// Seconds since the server started.
    pub arrived: f64,
    pub fate: Fate,
}

pub trait Endpoint: Send + Sync + 'static {
    fn request(&self) -> impl Future<Output = Result<(), Error>> + Send;
}

pub struct Api {
    server: Arc<Mutex<Server>>,
    travel: Duration,
    started: Instant,
    has_refused: AtomicBool,
    requests: Mutex<Vec<Request>>,
}

impl Api {
    pub fn new(spec: &Spec) -> Arc<Self> {
        let server = Arc::new(Mutex::new(Server::new(spec.clone())));
        Self::of(server, Duration::from_secs_f64(spec.travel), Instant::now())
    }

    /// Another client of the same server and quota.
    pub fn neighbour(&self) -> Arc<Self> {
        Self::of(self.server.clone(), self.travel, self.started)
    }

    fn of(server: Arc<Mutex<Server>>, travel: Duration, started: Instant) -> Arc<Self> {
        let (has_refused, requests) = Default::default();
        Arc::new(Self { server, travel, started, has_refused, requests })
    }

    pub fn age(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Endpoint for Api {
    async fn request(&self) -> Result<(), Error> {
        let refusal = if self.has_refused.load(Relaxed) { Fate::Refused } else { Fate::FirstWave };
        sleep(self.travel).await;
        let arrived = self.age();
        let reply = self.server.lock().unwrap().receive(arrived);
        let note = |fate| self.requests.lock().unwrap().push(Request { arrived, fate });
        match reply {
            Reply::Accepted { work } => {
                note(Fate::Accepted);
                sleep(Duration::from_secs_f64(work) + self.travel).await;
                Ok(())
            }
            Reply::Refused { hint } => {
                note(refusal);
                sleep(self.travel).await;
                self.has_refused.store(true, Relaxed);
                Err(Error::Refused(Duration::from_secs_f64(hint)))
            }
        }
    }
}
