//! Timers that show what the loop asks of them.

use std::future::{Ready, ready};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use retry_core::Timer;
use tokio::time::{Instant, Sleep};

/// Tokio's timer, with a count of each use.
#[derive(Default)]
pub struct Counting {
    readings: AtomicU32,
    sleeps: AtomicU32,
    seeds: AtomicU32,
}

impl Counting {
    pub fn sleeps(&self) -> u32 {
        self.sleeps.load(Relaxed)
    }

    /// Clock readings, sleeps and seeds.
    pub fn uses(&self) -> [u32; 3] {
        [&self.readings, &self.sleeps, &self.seeds].map(|count| count.load(Relaxed))
    }
}

impl Timer for Counting {
    type Instant = Instant;
    type Sleep = Sleep;

    fn now(&self) -> Instant {
        self.readings.fetch_add(1, Relaxed);
        Instant::now()
    }

    fn sleep(&self, wait: Duration) -> Sleep {
        self.sleeps.fetch_add(1, Relaxed);
        tokio::time::sleep(wait)
    }

    fn seed(&self) -> u64 {
        self.seeds.fetch_add(1, Relaxed);
        7
    }
}

/// A clock that moves only by sleeping, which takes no time.
#[derive(Default)]
pub struct Virtual(Mutex<Vec<Duration>>);

impl Virtual {
    pub fn slept(&self) -> Vec<Duration> {
        self.0.lock().unwrap().clone()
    }
}

impl Timer for Virtual {
    type Instant = Duration;
    type Sleep = Ready<()>;

    fn now(&self) -> Duration {
        self.slept().iter().sum()
    }

    fn sleep(&self, wait: Duration) -> Ready<()> {
        self.0.lock().unwrap().push(wait);
        ready(())
    }
}
