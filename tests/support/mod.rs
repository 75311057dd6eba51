//! A job that fails on cue, and notes when it ran.

// Each test file uses its own part of this.
#![allow(dead_code)]

pub mod random;
pub mod timer;

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

/// The error of attempt number `.0`.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("attempt {0} failed")]
pub struct Failed(pub u32);

/// The error of an attempt that a time limit dropped.
pub const TIMED_OUT: Failed = Failed(0);

impl From<retry_core::TimedOut> for Failed {
    fn from(_: retry_core::TimedOut) -> Self {
        TIMED_OUT
    }
}

#[derive(Debug)]
pub struct Job {
    failures: u32,
    created: Instant,
    starts: Mutex<Vec<Duration>>,
}

impl Job {
    pub fn failing(failures: u32) -> Self {
        Self { failures, created: Instant::now(), starts: Mutex::default() }
    }

    pub fn down() -> Self {
        Self::failing(u32::MAX)
    }

    /// Gives the number of this call, from 1.
    pub fn call(&self) -> Result<u32, Failed> {
        let mut starts = self.starts.lock().unwrap();
        starts.push(self.created.elapsed());
        let number = starts.len() as u32;
        if number > self.failures { Ok(number) } else { Err(Failed(number)) }
    }

    pub async fn call_taking(&self, duration_ms: u64) -> Result<u32, Failed> {
        let outcome = self.call();
        sleep_ms(duration_ms).await;
        outcome
    }

    pub fn calls(&self) -> usize {
        self.starts.lock().unwrap().len()
    }

    /// The milliseconds from the start of each call to that of the next.
    pub fn gaps(&self) -> Vec<u128> {
        self.starts.lock().unwrap().windows(2).map(|pair| (pair[1] - pair[0]).as_millis()).collect()
    }

    /// The milliseconds since the job was made.
    pub fn age(&self) -> u128 {
        self.created.elapsed().as_millis()
    }
}

pub const fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

pub async fn sleep_ms(duration: u64) {
    tokio::time::sleep(ms(duration)).await;
}

/// Compiles only if `future` is `Send`.
pub fn send<F: Send>(future: F) -> F {
    future
}
