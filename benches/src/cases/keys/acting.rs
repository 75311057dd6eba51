//! The keys that lend arguments, judge outcomes and act between attempts.

use std::cell::Cell;
use std::future::{Ready, ready};
use std::hint::black_box;
use std::io::{Error, ErrorKind};
use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use backon::{BackoffBuilder, RetryableWithContext};
use retry_core::{Timer, Verdict, transient};
use tokio::time::{sleep, timeout};
use tower::retry::budget::Budget;

use super::row::{Row, row};
use crate::job::{Outcome, Reply};
use crate::settings::{JITTERED, LIMIT, POLICY, RETRIES, THREE_TRIES};

/// A row of keys that the closure forms lack, where backon needs the same calls in both forms.
macro_rules! chained {
    ($label:literal, |$job:ident| [$($keys:tt)*], [$($before:tt)*] $([$($after:tt)*])?) => {
        row!($label, |$job, op, attempt|
            Attribute[$($keys)*],
            Peer { op.retry(JITTERED) $($before)* .await $($($after)*)? },
            BlockingAttribute[$($keys)*],
            BlockingPeer { op.retry(JITTERED) $($before)* .call() $($($after)*)? },
        )
    };
}

pub fn rows() -> Vec<Row> {
    [arguments(), predicates(), limits(), hooks(), surroundings()].into_iter().flatten().collect()
}

#[rustfmt::skip]
fn arguments() -> Vec<Row> {
    vec![
        row!("`clone`, of an `Arc`", |job, op, attempt| (name: Arc<str> = job.settings.name.clone())
            Attribute[tries = 4, base_ms = 1, clone(name)] { black_box(name); },
            Peer {
                let op = move || {
                    let name = name.clone();
                    async move {
                        black_box(name);
                        attempt!().await
                    }
                };
                op.retry(JITTERED).await
            },
            BlockingAttribute[tries = 4, base_ms = 1, clone(name)] { black_box(name); },
            BlockingPeer {
                let op = || {
                    black_box(name.clone());
                    attempt!()
                };
                op.retry(JITTERED).call()
            },
        ),
        row!("`keep`", |job, op, attempt| (mut offset: u64 = black_box(0))
            Attribute[tries = 4, base_ms = 1, keep(offset)] { offset.add_assign(black_box(1)); },
            Peer {
                let op = move |offset: u64| async move { (black_box(offset + 1), attempt!().await) };
                RetryableWithContext::retry(op, JITTERED).context(offset).await.1
            },
            BlockingAttribute[tries = 4, base_ms = 1, keep(offset)] { offset.add_assign(black_box(1)); },
            BlockingPeer {
                let op = || {
                    offset = black_box(offset + 1);
                    attempt!()
                };
                op.retry(JITTERED).call()
            },
        ),
        row!("`attempt`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, attempt = n] { black_box(n); },
            Peer { numbered(op).retry(JITTERED).await },
            BlockingAttribute[tries = 4, base_ms = 1, attempt = n] { black_box(n); },
            BlockingPeer { numbered(op).retry(JITTERED).call() },
        ),
    ]
}

macro_rules! predicate {
    ($label:literal, $when:ident) => {
        predicate!($label, $when, $when)
    };
    ($label:literal, $when:expr, $peers:ident) => {
        row!($label, |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, when = $when],
            Closure { POLICY.run_when(op, $when).await },
            Peer { op.retry(JITTERED).when($peers).await },
            BlockingAttribute[tries = 4, base_ms = 1, when = $when],
            BlockingClosure { POLICY.run_blocking_when(op, $when) },
            BlockingPeer { op.retry(JITTERED).when($peers).call() },
        )
    };
}

#[rustfmt::skip]
fn predicates() -> Vec<Row> {
    vec![
        predicate!("`when`", is_reset),
        predicate!("`when = transient`", transient, is_reset),
        predicate!("`when`, a permanent error", is_interrupted).giving_up_after(1),
        row!("`when`, a server's hint", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, when = after_hint],
            Closure { POLICY.run_when(op, after_hint).await },
            Peer { op.retry(JITTERED).adjust(|error, wait| Some(wait?.max(hint(error)))).await },
            BlockingAttribute[tries = 4, base_ms = 1, when = after_hint],
            BlockingClosure { POLICY.run_blocking_when(op, after_hint) },
            // The blocking form has no `adjust`, and the waits must be `Sync`.
            BlockingPeer {
                let nanos = AtomicU64::new(0);
                let waits = JITTERED.build().map(|wait| wait.max(Duration::from_nanos(nanos.load(Relaxed))));
                op.retry(waits).when(|error| {
                    nanos.store(hint(error).as_nanos() as u64, Relaxed);
                    true
                }).call()
            },
        ),
        row!("`when_ok`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, when = |_| true, when_ok = is_busy],
            Peer {
                let op = move || async move { busy_as_error(attempt!().await) };
                op.retry(JITTERED).await.or_else(|outcome| outcome)
            },
            BlockingAttribute[tries = 4, base_ms = 1, when = |_| true, when_ok = is_busy],
            BlockingPeer { (|| busy_as_error(attempt!())).retry(JITTERED).call().or_else(|outcome| outcome) },
        ),
    ]
}

#[rustfmt::skip]
fn limits() -> Vec<Row> {
    vec![
        row!("`timeout_ms`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, timeout_ms = 30_000],
            Peer { (move || async move { timeout(LIMIT, attempt!()).await? }).retry(JITTERED).await },
        ),
        row!("`on_timeout`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, timeout_ms = 30_000, on_timeout = || black_box(())],
            Peer {
                let op = move || async move { timeout(LIMIT, attempt!()).await.inspect_err(|_| black_box(()))? };
                op.retry(JITTERED).await
            },
        ),
        row!("`progress`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, progress = black_box(0_u64)],
            Peer { op.retry(afresh_on_progress()).await },
            BlockingAttribute[tries = 4, base_ms = 1, progress = black_box(0_u64)],
            BlockingPeer { op.retry(afresh_on_progress()).call() },
        ),
        // Unlike the key, the outer timeout starts waits that it will cut short.
        row!("`deadline_ms`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, deadline_ms = 30_000],
            Peer { timeout(LIMIT, op.retry(JITTERED)).await? },
        ),
        // Unlike the key, `select!` interrupts an attempt and loses the last error.
        row!("`cancel`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, cancel = job.settings.shutdown.cancelled()],
            Peer {
                tokio::select! {
                    biased;
                    () = job.settings.shutdown.cancelled() => Err(ErrorKind::Interrupted.into()),
                    outcome = op.retry(JITTERED) => outcome,
                }
            },
        ),
    ]
}

#[rustfmt::skip]
fn hooks() -> Vec<Row> {
    vec![
        chained!("`on_retry`", |job|
            [tries = 4, base_ms = 1, on_retry = |error, retry| note(error, retry.wait)],
            [.notify(note)]),
        // backon's only place to await between attempts is its sleeper.
        row!("`on_retry`, async", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, on_retry = async |_, _| reconnect().await],
            Peer {
                op.retry(JITTERED).sleep(|wait| async move {
                    reconnect().await;
                    sleep(wait).await;
                }).await
            },
        ),
        row!("`give_up`", |job, op, attempt|
            Attribute[tries = 3, base_ms = 1, give_up = |error, _| fall_back(error)],
            Peer { op.retry(THREE_TRIES).await.or_else(fall_back) },
            BlockingAttribute[tries = 3, base_ms = 1, give_up = |error, _| fall_back(error)],
            BlockingPeer { op.retry(THREE_TRIES).call().or_else(fall_back) },
        ).giving_up_after(3),
        row!("`give_up`, async", |job, op, attempt|
            Attribute[tries = 3, base_ms = 1, give_up = async |error, _| {
                reconnect().await;
                fall_back(error)
            }],
            Peer {
                let error = match op.retry(THREE_TRIES).await {
                    Ok(value) => return Ok(value),
                    Err(error) => error,
                };
                reconnect().await;
                fall_back(error)
            },
        ).giving_up_after(3),
    ]
}

#[rustfmt::skip]
fn surroundings() -> Vec<Row> {
    vec![
        chained!("`budget`", |job|
            [tries = 4, base_ms = 1, budget = &job.settings.budget],
            [.when(|_| job.settings.tower_budget.withdraw())]
            [.inspect(|_| job.settings.tower_budget.deposit())]),
        // backon has none of these three, so it stands alone. `benches/throttle` and `benches/outage`
        // have the crates that do.
        chained!("`throttle`, open", |job|
            [tries = 4, base_ms = 1, when = is_reset, throttle = &job.settings.throttle],
            [.when(is_reset)]),
        chained!("`breaker`, closed", |job|
            [tries = 4, base_ms = 1, when = is_reset, breaker = &job.settings.breaker],
            [.when(is_reset)]),
        row!("`hedge`, not due", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, hedge = &job.settings.hedge],
            Peer { op.retry(JITTERED).await },
        ),
        row!("a whole client: both limits, `budget`, `throttle`, `breaker`", |job, op, attempt|
            Attribute[
                tries = 4, base_ms = 1, when = is_reset, timeout_ms = 30_000, deadline_ms = 30_000,
                budget = &job.settings.budget, throttle = &job.settings.throttle,
                breaker = &job.settings.breaker
            ],
            Peer {
                let budget = &job.settings.tower_budget;
                let op = move || async move { timeout(LIMIT, attempt!()).await? };
                let call = op.retry(JITTERED).when(|error| is_reset(error) && budget.withdraw());
                timeout(LIMIT, call).await?.inspect(|_| budget.deposit())
            },
        ),
        row!("`share_tries`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, share_tries],
            Peer { RETRIES_LEFT.scope(RETRIES.into(), op.retry(JITTERED).when(take_shared_retry)).await },
            BlockingAttribute[tries = 4, base_ms = 1, share_tries],
            BlockingPeer {
                RETRIES_LEFT.sync_scope(RETRIES.into(), || op.retry(JITTERED).when(take_shared_retry).call())
            },
        ),
        chained!("`log_error`", |job|
            [tries = 4, base_ms = 1, log_error],
            [.notify(|error, wait| tracing::warn!(%error, ?wait, "retrying"))]),
        chained!("`log`, `name`", |job|
            [tries = 4, base_ms = 1, log = "debug", name = job.settings.name],
            [.notify(|_, wait| tracing::debug!(name = &*job.settings.name, ?wait, "retrying"))]),
        row!("`timer`", |job, op, attempt|
            Attribute[tries = 4, base_ms = 1, timer = TokioTimer],
            Peer { op.retry(JITTERED).sleep(sleep).await },
            BlockingAttribute[tries = 4, base_ms = 1, timer = ThreadTimer],
            BlockingPeer { op.retry(JITTERED).sleep(std::thread::sleep).call() },
        ),
    ]
}

fn numbered<T>(op: impl Fn() -> T) -> impl FnMut() -> T {
    let mut n = 0_u32;
    move || {
        n += 1;
        black_box(n);
        op()
    }
}

fn afresh_on_progress() -> impl Iterator<Item = Duration> {
    let (mut waits, mut highest) = (JITTERED.build(), black_box(0_u64));
    std::iter::from_fn(move || {
        let progress = black_box(0);
        if progress > highest {
            (waits, highest) = (JITTERED.build(), progress);
        }
        waits.next()
    })
}

fn is_reset(error: &Error) -> bool {
    error.kind() == ErrorKind::ConnectionReset
}

fn is_interrupted(error: &Error) -> bool {
    error.kind() == ErrorKind::Interrupted
}

fn hint(error: &Error) -> Duration {
    black_box(error);
    black_box(Duration::from_millis(2))
}

fn after_hint(error: &Error) -> Verdict {
    Verdict::After(hint(error))
}

fn is_busy(reply: &Reply) -> bool {
    reply.status == 503
}

fn busy_as_error(outcome: Outcome) -> Result<Reply, Outcome> {
    match outcome {
        Ok(reply) if !is_busy(&reply) => Ok(reply),
        failure => Err(failure),
    }
}

fn note(error: &Error, wait: Duration) {
    black_box((error, wait));
}

async fn reconnect() {
    black_box(());
}

fn fall_back(error: Error) -> Outcome {
    Err(black_box(error))
}

tokio::task_local! {
    static RETRIES_LEFT: Cell<u32>;
}

fn take_shared_retry(_: &Error) -> bool {
    RETRIES_LEFT.with(|left| left.replace(left.get().saturating_sub(1)) > 0)
}

struct TokioTimer;

impl Timer for TokioTimer {
    type Instant = tokio::time::Instant;
    type Sleep = tokio::time::Sleep;

    fn now(&self) -> Self::Instant {
        Self::Instant::now()
    }

    fn sleep(&self, wait: Duration) -> Self::Sleep {
        sleep(wait)
    }
}

struct ThreadTimer;

impl Timer for ThreadTimer {
    type Instant = std::time::Instant;
    type Sleep = Ready<()>;

    fn now(&self) -> Self::Instant {
        Self::Instant::now()
    }

    fn sleep(&self, wait: Duration) -> Self::Sleep {
        std::thread::sleep(wait);
        ready(())
    }
}
