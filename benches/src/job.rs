//! The work that every contender retries.

use std::future::poll_fn;
use std::hint::black_box;
use std::io;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::task::Poll;

use crate::settings::Settings;

pub type Outcome = io::Result<Reply>;

pub struct Reply {
    pub status: u64,
    _rest: Buffer<{ if cfg!(feature = "wide") { 504 } else { 0 } }>,
}

/// Never filled: the cost of that depends on its alignment, which would differ by contender.
type Buffer<const BYTES: usize> = MaybeUninit<[u8; BYTES]>;

/// Fails a set number of times, then succeeds.
///
/// The atomics only make it `Sync`. One thread uses it, so no update needs to be locked.
pub struct Job {
    failures: u32,
    attempts: AtomicU32,
    suspended: AtomicBool,
    pub settings: Settings,
}

impl Job {
    /// Leaked, so that tasks can borrow it and one type covers a function's futures.
    pub fn failing(failures: u32) -> &'static Self {
        Box::leak(Box::new(Self {
            failures,
            attempts: AtomicU32::new(0),
            suspended: AtomicBool::new(false),
            settings: Settings::new(),
        }))
    }

    pub fn attempts(&self) -> u32 {
        self.attempts.load(Relaxed)
    }

    pub fn restart(&self) {
        self.attempts.store(0, Relaxed);
    }

    /// Whether the last `Pending` came from the body, as opposed to a wait between attempts.
    pub fn is_suspended(&self) -> bool {
        self.suspended.load(Relaxed)
    }

    #[inline(never)]
    fn attempt(&self) -> Outcome {
        let attempt = self.attempts() + 1;
        self.attempts.store(attempt, Relaxed);
        if attempt > self.failures {
            Ok(Reply { status: attempt.into(), _rest: Buffer::uninit() })
        } else {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }

    /// Stands for I/O that is ready at the second poll. The harness polls again without a wake.
    fn suspend(&self) -> impl Future<Output = ()> {
        poll_fn(|_| {
            let resumed = self.is_suspended();
            self.suspended.store(!resumed, Relaxed);
            if resumed { Poll::Ready(()) } else { Poll::Pending }
        })
    }
}

pub async fn tiny(job: &Job) -> Outcome {
    job.attempt()
}

pub fn tiny_blocking(job: &Job) -> Outcome {
    job.attempt()
}

pub async fn kilobyte(job: &Job) -> Outcome {
    let mut buffer = Buffer::<1024>::uninit();
    black_box(&mut buffer);
    job.suspend().await;
    black_box(&buffer);
    job.attempt()
}

pub async fn large(job: &Job, key: &str, payload: &[u8], id: u64, limit: usize) -> Outcome {
    let mut buffer = Buffer::<4096>::uninit();
    black_box(&mut buffer);
    job.suspend().await;
    black_box((&buffer, key, payload, id, limit));
    job.attempt()
}

pub fn large_blocking(job: &Job, key: &str, payload: &[u8], id: u64, limit: usize) -> Outcome {
    let mut buffer = Buffer::<4096>::uninit();
    black_box((&mut buffer, key, payload, id, limit));
    job.attempt()
}
