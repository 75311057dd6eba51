//! What becomes of the calls to a server in trouble.

use std::sync::Arc;
use std::time::Duration;

use layered::Service;
use retry_core::{Breaker, retry};
use tokio::time::timeout;

use crate::fault::Fault;
use crate::markdown::{ABSENT, heading, row, table};
use crate::measure::harness::paused_runtime;
use crate::outage::{DEAD, Health, Report, Server};
use crate::peers::{self, Tuning};
use crate::settings::TIMEOUT;

/// So that the server returns at each point of a 5 s pause.
const OUTAGE_SECONDS: [u64; 5] = [60, 61, 62, 63, 64];

async fn ours(server: Arc<Server>, trouble: Health, length: Duration) -> Report {
    #[retry(tries = 1, when = Fault::verdict, timeout = TIMEOUT, breaker = breaker)]
    async fn call(server: &Server, breaker: &Breaker) -> Result<(), Fault> {
        server.request().await
    }
    let breaker = Breaker::new();
    server.go_through(trouble, length, || call(&server, &breaker)).await
}

async fn seatbelt(
    tuning: Tuning,
    server: Arc<Server>,
    trouble: Health,
    length: Duration,
) -> Report {
    let request = async |server: Arc<Server>| {
        timeout(TIMEOUT, server.request()).await.unwrap_or(Err(Fault::TimedOut))
    };
    let service =
        peers::seatbelt_breaker(&peers::paused_clock(), tuning, || Fault::Rejected, request);
    server.go_through(trouble, length, || service.execute(server.clone())).await
}

pub fn print() {
    heading(
        "An outage",
        "100 calls a second on the paused clock, each one attempt with a timeout of 1 s. Both \
         breakers have their defaults, but the tuned one opens at 50 % and closes after one probe. \
         Each figure is the worst of five outages of 60 to 64 s, watched for as long afterwards. \
         recloser and failsafe read the system's clock, so they cannot take part.",
    );
    let header = [
        "",
        "opens after",
        "calls sent while open",
        "succeed in the outage",
        "last failure after it",
    ];
    let troubles = [("dead", DEAD), ("hung", Health::Hung), ("fails 40 %", Health::Flaky(0.4))];
    let rows = troubles.into_iter().flat_map(|(name, trouble)| {
        let seatbelt = |tuning| {
            worst(trouble, async |server, trouble, length| {
                seatbelt(tuning, server, trouble, length).await
            })
        };
        [
            row(format!("{name}: ours"), worst(trouble, ours)),
            row(format!("{name}: seatbelt"), seatbelt(Tuning::Defaults)),
            row(format!("{name}: seatbelt, tuned"), seatbelt(Tuning::LikeOurs)),
        ]
    });
    table(&header, rows);
}

fn worst(
    trouble: Health,
    run: impl AsyncFn(Arc<Server>, Health, Duration) -> Report,
) -> [String; 4] {
    let reports = OUTAGE_SECONDS.map(|seconds| {
        let server = Arc::new(Server::new(Health::Up, seconds));
        paused_runtime().block_on(run(server, trouble, Duration::from_secs(seconds)))
    });
    let seconds = |time: Duration| format!("{:.1} s", time.as_secs_f64());
    let percent = |share: f64| format!("{:.2} %", 100.0 * share);
    let cells = [
        reports.iter().filter_map(Report::opened_after).max().map(seconds),
        reports.iter().filter_map(Report::load_while_open).reduce(f64::max).map(percent),
        reports.iter().map(Report::successes).reduce(f64::min).map(percent),
        reports.iter().map(Report::recovered_after).max().map(seconds),
    ];
    cells.map(|cell| cell.unwrap_or(ABSENT.into()))
}
