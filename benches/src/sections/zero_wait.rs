//! Retries with no wait between them, in real time.

use std::iter::repeat;
use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use retry_core::{Policy, retry};
use retry_if::ExponentialBackoffConfig;

use crate::cases::contenders::{RETRY_IF, is_err};
use crate::cases::function::function;
use crate::filter::Filter;
use crate::job::{Job, Outcome};
use crate::markdown::{ABSENT, heading, row, table, verdict, whole};
use crate::measure::harness::real_time_runtime;
use crate::measure::wall::seconds;

const TARGET: f64 = 100.0;
const OUR_RETRIES: u32 = 100_000;
const PEER_RETRIES: u32 = 1_000;

const POLICY: Policy = Policy::new().unlimited().base_ms(0);
const BUILDER: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::ZERO).without_max_times();
const CONFIG: ExponentialBackoffConfig = ExponentialBackoffConfig {
    max_retries: PEER_RETRIES,
    t_wait: Duration::ZERO,
    backoff: 1.0,
    ..RETRY_IF
};

/// A label, and a function from a number of retries to the seconds they took.
type Entry = (&'static str, fn(u32) -> f64);

macro_rules! entry {
    ($label:literal, $(#$attribute:tt)* |$attempt:ident| $code:expr) => {
        ($label, |retries| time(retries, function!(tiny $(#$attribute)* async (job) $attempt { $code })))
    };
}

#[rustfmt::skip]
const OURS: [Entry; 2] = [
    entry!("`#[retry]`", #[retry(tries = "unlimited", base_ms = 0)] |attempt| attempt!().await),
    entry!("`Policy::run`", |attempt| POLICY.run(|| attempt!()).await),
];

#[rustfmt::skip]
const PEERS: [Entry; 4] = [
    entry!("backon", |attempt| (|| attempt!()).retry(BUILDER).await),
    entry!("tokio-retry", |attempt| tokio_retry::Retry::start(repeat(Duration::ZERO), || attempt!()).await),
    entry!("tryhard", |attempt| tryhard::retry_fn(|| attempt!()).retries(PEER_RETRIES).no_backoff().await),
    entry!("retry-if", #[retry_if::retry(CONFIG, is_err)] |attempt| attempt!().await),
];

pub fn print(filter: &Filter) {
    let nanoseconds_each = |entries: &[Entry], retries: u32| -> Vec<_> {
        let admitted = entries.iter().filter(|(label, _)| filter.admits(label));
        admitted.map(|&(label, time)| (label, time(retries) * 1e9 / f64::from(retries))).collect()
    };
    let ours = nanoseconds_each(&OURS, OUR_RETRIES);
    let peers = nanoseconds_each(&PEERS, PEER_RETRIES);
    let best = peers.iter().map(|&(_, each)| each).reduce(f64::min);

    heading(
        "Zero waits",
        "One call that retries without waiting, in real time. The peers make fewer retries, as \
         each waits for a tick of tokio's timer.",
    );
    let our_rows = ours.into_iter().map(|(label, each)| {
        let times_faster = best.map_or(ABSENT.to_owned(), |best| {
            verdict(format!("{}×", whole(best / each)), best / each >= TARGET)
        });
        row(label, [whole(OUR_RETRIES), whole(each), times_faster])
    });
    let peer_rows = peers
        .into_iter()
        .map(|(label, each)| row(label, [whole(PEER_RETRIES), whole(each), String::new()]));
    let target = format!("faster than the best peer, at least {TARGET}×");
    table(&["", "retries", "ns a retry", &target], our_rows.chain(peer_rows));
}

fn time<F: Future<Output = Outcome>>(retries: u32, function: impl Fn(&'static Job) -> F) -> f64 {
    let (runtime, job) = (real_time_runtime(), Job::failing(retries));
    let seconds = seconds(|| assert!(runtime.block_on(function(job)).is_ok()));
    assert_eq!(job.attempts(), retries + 1);
    seconds
}
