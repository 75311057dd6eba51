//! The keys that are fields of `Policy`, which every interface has.

use std::iter::from_fn;
use std::time::Duration;

use backon::{BackoffBuilder, ConstantBuilder, FibonacciBuilder};
use retry_core::{Backoff, Jitter};

use super::row::{Row, row};
use crate::settings::{BASE, JITTERED, LIMIT, POLICY, RETRIES, THREE_TRIES, UNJITTERED};

/// The attribute's keys, the same `Policy`, and the same waits for backon.
macro_rules! schedule {
    ($label:literal, |$job:ident| [$($keys:tt)*], $policy:expr, $builder:expr) => {
        row!($label, |$job, op, attempt|
            Attribute[$($keys)*],
            Closure { $policy.run(op).await },
            Peer { op.retry($builder).await },
            BlockingAttribute[$($keys)*],
            BlockingClosure { $policy.run_blocking(op) },
            BlockingPeer { op.retry($builder).call() },
        )
    };
    // Users keep a schedule of constants in a `const`, so the debug build must not compute it.
    ($label:literal, [$($keys:tt)*], $policy:expr, $builder:expr) => {
        schedule!($label, |job| [$($keys)*], const { $policy }, $builder)
    };
}

macro_rules! own_loop {
    ($attempt:expr, $next_wait:expr, $sleep:path, $($await:tt)*) => {
        loop {
            let wait = match $attempt {
                Ok(reply) => break Ok(reply),
                Err(error) => $next_wait.ok_or(error)?,
            };
            $sleep(wait) $($await)*;
        }
    };
}

const TIMES: usize = RETRIES as usize;

#[rustfmt::skip]
pub fn rows() -> Vec<Row> {
    vec![
        schedule!("`tries`, `base_ms`", [tries = 4, base_ms = 1], POLICY, JITTERED),
        schedule!("`tries`, used up", [tries = 3, base_ms = 1],
            POLICY.tries(3), THREE_TRIES).giving_up_after(3),
        schedule!("`backoff = \"fixed\"`", [tries = 4, base_ms = 1, backoff = "fixed"],
            POLICY.backoff(Backoff::Fixed),
            const { ConstantBuilder::new().with_delay(BASE).with_max_times(TIMES) }),
        schedule!("`backoff = \"fib\"`", [tries = 4, base_ms = 1, backoff = "fib"],
            POLICY.backoff(Backoff::Fib),
            const { FibonacciBuilder::new().with_min_delay(BASE).with_max_times(TIMES).with_jitter() }),
        schedule!("`backoff`, a function", [tries = 4, base_ms = 1, backoff = Backoff::Custom(squares)],
            POLICY.backoff(Backoff::Custom(squares)), (1..=RETRIES).map(|n| spread(squares(n)))),
        schedule!("`factor`", [tries = 4, base_ms = 1, factor = 1.5],
            POLICY.factor(1.5), const { JITTERED.with_factor(1.5) }),
        schedule!("`jitter = \"none\"`", [tries = 4, base_ms = 1, jitter = "none"],
            POLICY.jitter(Jitter::None), UNJITTERED),
        schedule!("`jitter = \"decorrelated\"`", [tries = 4, base_ms = 1, jitter = "decorrelated"],
            POLICY.jitter(Jitter::Decorrelated),
            (0..RETRIES).scan(BASE, |wait, _| {
                *wait = between(BASE, *wait * 3);
                Some(*wait)
            })),
        schedule!("`jitter_ms`", [tries = 4, base_ms = 1, jitter_ms = 2],
            POLICY.jitter_ms(2),
            UNJITTERED.build().map(|wait| wait + Duration::from_millis(fastrand::u64(..=2)))),
        schedule!("`max_wait_ms`, `max_hint_ms`", [tries = 4, base_ms = 1, max_wait_ms = 2, max_hint_ms = 9],
            POLICY.max_wait_ms(2).max_hint_ms(9),
            const { JITTERED.with_max_delay(Duration::from_millis(2)) }),
        // backon's `with_total_delay` leaves out the time inside attempts.
        schedule!("`max_elapsed_ms`", [tries = 4, base_ms = 1, max_elapsed_ms = 30_000],
            POLICY.max_elapsed(LIMIT), {
                let start = Instant::now();
                JITTERED.build().take_while(move |wait| start.elapsed() + *wait <= LIMIT)
            }),
        schedule!("`reset_after_ms`", [tries = 4, base_ms = 1, reset_after_ms = 30_000],
            POLICY.reset_after(LIMIT), {
                let (mut waits, mut began) = (JITTERED.build(), Instant::now());
                from_fn(move || {
                    let now = Instant::now();
                    if now - began >= LIMIT {
                        waits = JITTERED.build();
                    }
                    waits.next().inspect(|wait| began = now + *wait)
                })
            }),
        schedule!("`policy`, a constant", [policy = POLICY], POLICY, JITTERED),
        schedule!("`policy`, at run time", |job| [policy = job.settings.policy],
            job.settings.policy, job.settings.builder),
        schedule!("`tries`, `base`, at run time", |job| [tries = job.settings.tries, base = job.settings.base],
            POLICY.tries(job.settings.tries).base(job.settings.base),
            JITTERED.with_max_times(job.settings.tries as usize - 1).with_min_delay(job.settings.base)),
        row!("`Attempts`, in a loop of your own", |job, op, attempt|
            Closure {
                let mut attempts = POLICY.attempts();
                own_loop!(attempt!().await, attempts.failed(true).ok(), tokio::time::sleep, .await)
            },
            Peer {
                let mut waits = JITTERED.build();
                own_loop!(attempt!().await, waits.next(), tokio::time::sleep, .await)
            },
            BlockingClosure {
                let mut attempts = POLICY.attempts();
                own_loop!(attempt!(), attempts.failed(true).ok(), std::thread::sleep,)
            },
            BlockingPeer {
                let mut waits = JITTERED.build();
                own_loop!(attempt!(), waits.next(), std::thread::sleep,)
            },
        ),
    ]
}

fn squares(retry: u32) -> Duration {
    BASE * retry * retry
}

fn spread(wait: Duration) -> Duration {
    between(wait, wait + wait / 2)
}

fn between(least: Duration, most: Duration) -> Duration {
    Duration::from_nanos(fastrand::u64(least.as_nanos() as u64..=most.as_nanos() as u64))
}
