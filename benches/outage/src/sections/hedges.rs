//! What hedging does to the tail, and the load that it adds.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use layered::Service;
use retry_core::{Hedge, retry};

use crate::markdown::{heading, row, table, whole};
use crate::measure::harness::paused_runtime;
use crate::measure::wall::median;
use crate::peers::{self, Always, DEFAULT_DELAY, TOWER_MIN_DATA_POINTS, TOWER_PERCENTILE};
use crate::settings::SHARE;
use crate::tail::{ALL_SLOW, CACHED, HEAVY_TAIL, Load, Replies, Report, SLOW_TAIL, Server};

const LOAD: Load = Load::PerSecond(500);
const WARM_UP_CALLS: usize = 10_000;
const CALLS: usize = 20_000;
const SEEDS: u64 = 5;
/// Just above the usual replies of the slow tail.
const TUNED_DELAY: Duration = Duration::from_millis(20);

/// The replies while the contender warms up, and while it is measured.
const WORKLOADS: [(&str, Replies, Replies); 5] = [
    ("slow tail", SLOW_TAIL, SLOW_TAIL),
    ("turns 10× slower", SLOW_TAIL, ALL_SLOW),
    ("turns 10× faster", ALL_SLOW, SLOW_TAIL),
    ("half from a cache", CACHED, CACHED),
    ("Pareto tail", HEAVY_TAIL, HEAVY_TAIL),
];

#[derive(Clone, Copy)]
enum Contender {
    Plain,
    Ours,
    Seatbelt { delay: Duration },
    Tower { period: Duration },
}

const CONTENDERS: [(&str, Contender); 6] = [
    ("no hedge", Contender::Plain),
    ("`Hedge::new(0.02)`", Contender::Ours),
    ("seatbelt, its default of 500 ms", Contender::Seatbelt { delay: DEFAULT_DELAY }),
    ("seatbelt, 20 ms", Contender::Seatbelt { delay: TUNED_DELAY }),
    ("tower, p98 of each second", Contender::Tower { period: Duration::from_secs(1) }),
    ("tower, p98 of each 10 s", Contender::Tower { period: Duration::from_secs(10) }),
];

async fn request(server: Arc<Server>) -> Result<(), Infallible> {
    server.request().await;
    Ok(())
}

#[retry(hedge = hedge)]
async fn hedged(server: &Arc<Server>, hedge: &Hedge) -> Result<(), Infallible> {
    request(server.clone()).await
}

impl Contender {
    async fn run(self, server: Arc<Server>, measured: Replies) -> Report {
        match self {
            Self::Plain => measure(&server, measured, || request(server.clone())).await,
            Self::Ours => {
                let hedge = Hedge::new(SHARE);
                measure(&server, measured, || hedged(&server, &hedge)).await
            }
            Self::Seatbelt { delay } => {
                let service = peers::seatbelt_hedging(&peers::paused_clock(), delay, request);
                measure(&server, measured, || service.execute(server.clone())).await
            }
            Self::Tower { period } => {
                let service = Mutex::new(tower::hedge::Hedge::new(
                    tower::service_fn(request),
                    Always,
                    TOWER_MIN_DATA_POINTS,
                    TOWER_PERCENTILE,
                    period,
                ));
                measure(&server, measured, || peers::call_shared(&service, server.clone())).await
            }
        }
    }
}

async fn measure<F: Future>(server: &Server, measured: Replies, call: impl Fn() -> F) -> Report {
    server.measure(LOAD, WARM_UP_CALLS, &call).await;
    server.change_to(measured);
    server.measure(LOAD, CALLS, call).await
}

pub fn print() {
    heading(
        "A slow tail",
        "500 calls a second on the paused clock: 10,000 to warm up, and 20,000 that are measured. \
         In the slow tail, replies take about 10 ms, and 1 % stall for 1 to 2 s. \
         Each figure is the median of five seeds.",
    );
    for (workload, before, measured) in WORKLOADS {
        let rows = CONTENDERS.map(|(name, contender)| {
            let reports = Vec::from_iter((0..SEEDS).map(|seed| {
                let server = Arc::new(Server::new(before, seed));
                paused_runtime().block_on(contender.run(server, measured))
            }));
            let of = |figure: &dyn Fn(&Report) -> f64| median(reports.iter().map(figure).collect());
            let [p99, p999] = [99.0, 99.9].map(|rank| whole(of(&|report| report.percentile(rank))));
            row(name, [p99, p999, format!("{:.2} %", 100.0 * of(&Report::extra_load))])
        });
        table(&[workload, "p99, ms", "p99.9, ms", "more requests"], rows);
    }
}
