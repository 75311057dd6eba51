//! One schedule, written with each crate: 4 tries, with waits that double from 1 ms.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use retry_core::{retry, retrying};
use retry_if::ExponentialBackoffConfig;
use tokio_retry::Retry;
use tokio_retry::strategy::{ExponentialBackoff, jitter};

use super::function::function;
use crate::filter::slug;
use crate::job::{Job, Outcome};
use crate::measure::harness::Case;
use crate::settings::{BASE, JITTERED, POLICY, RETRIES};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The function without retry.
    Baseline,
    Ours,
    Peer,
    /// Shows what any retry must cost. No target is set against it.
    Floor,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Waits {
    Jittered,
    Exact,
}

pub struct Contender {
    pub label: &'static str,
    pub role: Role,
    pub waits: Waits,
    pub tiny: Case,
    pub kilobyte: Case,
    /// Spawns a call over the tiny body as a task.
    pub spawn: fn(&'static Job),
}

macro_rules! contender {
    ($label:literal, $role:ident, $waits:ident, $(#$attribute:tt)* |$attempt:ident| $code:expr) => {{
        let name = |body| format!("headline/{}/{body}", slug($label));
        Contender {
            label: $label,
            role: Role::$role,
            waits: Waits::$waits,
            tiny: Case::asynchronous(
                name("tiny"),
                function!(tiny $(#$attribute)* async (job) $attempt { $code }),
            ),
            kilobyte: Case::asynchronous(
                name("1k"),
                function!(kilobyte $(#$attribute)* async (job) $attempt { $code }),
            ),
            spawn: |job| {
                let call = function!(tiny $(#$attribute)* async (job) $attempt { $code });
                tokio::spawn(call(job));
            },
        }
    }};
}

#[rustfmt::skip]
pub fn all() -> Vec<Contender> {
    vec![
        contender!("no retry", Baseline, Exact, |attempt| attempt!().await),
        contender!("`#[retry]`", Ours, Jittered,
            #[retry(tries = 4, backoff = "exp", base_ms = 1)] |attempt| attempt!().await),
        // The peers' closures are given the future as it is, too.
        contender!("`retrying!`", Ours, Jittered,
            |attempt| retrying!(tries = 4, base_ms = 1, attempt!()).await),
        contender!("`retrying!`, async block", Ours, Jittered,
            |attempt| retrying!(tries = 4, base_ms = 1, async { attempt!().await }).await),
        contender!("`#[retry]`, const policy", Ours, Jittered,
            #[retry(policy = POLICY)] |attempt| attempt!().await),
        contender!("`Policy::run`", Ours, Jittered,
            |attempt| POLICY.run(move || attempt!()).await),
        contender!("backon", Peer, Jittered,
            |attempt| (move || attempt!()).retry(JITTERED).await),
        contender!("backon-macros", Peer, Jittered,
            #[backon_macros::backon(backoff = jittered_builder)] |attempt| attempt!().await),
        contender!("tokio-retry", Peer, Jittered,
            |attempt| Retry::start(doubling().map(jitter), move || attempt!()).await),
        contender!("tokio-retry, no jitter", Peer, Exact,
            |attempt| Retry::start(doubling(), move || attempt!()).await),
        contender!("tokio-retry, async block", Peer, Jittered,
            |attempt| Retry::start(doubling().map(jitter), || async { attempt!().await }).await),
        contender!("tryhard, no jitter", Peer, Exact,
            |attempt| tryhard::retry_fn(move || attempt!()).retries(RETRIES).exponential_backoff(BASE).await),
        contender!("retry-if, no jitter", Peer, Exact,
            #[retry_if::retry(RETRY_IF, is_err)] |attempt| attempt!().await),
        contender!("hand-written loop, no jitter", Floor, Exact, |attempt| {
            let mut retries = 0;
            loop {
                match attempt!().await {
                    Err(_) if retries < RETRIES => {}
                    outcome => return outcome,
                }
                tokio::time::sleep(BASE * (1 << retries)).await;
                retries += 1;
            }
        }),
    ]
}

fn jittered_builder() -> ExponentialBuilder {
    JITTERED
}

/// tokio-retry raises its base to a power, so its shortest doubling schedule is 2, 4, 8 ms. The
/// harness makes every wait cost the same.
pub fn doubling() -> impl Iterator<Item = Duration> {
    ExponentialBackoff::from_millis(2).take(RETRIES as usize)
}

pub const RETRY_IF: ExponentialBackoffConfig = ExponentialBackoffConfig {
    max_retries: RETRIES,
    t_wait: BASE,
    backoff: 2.0,
    t_wait_max: None,
    backoff_max: None,
};

pub fn is_err(outcome: &Outcome) -> bool {
    outcome.is_err()
}
