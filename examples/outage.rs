//! 1,000 clients call a server of limited capacity that fails and returns, on the paused clock.
//! Draws the load for three ways of retrying.
//!
//! `cargo run --features plot --example outage -- docs/outage.svg`

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plotters::prelude::*;
use retry_core::testing::Scope;
use retry_core::{Budget, Jitter, Policy, retry};
use tokio::task::JoinSet;
use tokio::time::{Instant, interval_at};

const CLIENTS: u32 = 1_000;
/// Each client starts a call this often, whatever became of its last one.
const PERIOD: Duration = Duration::from_secs(2);
const RUN: Duration = Duration::from_secs(40);
const OUTAGE: Range<Duration> = Duration::from_secs(10)..Duration::from_secs(20);
/// The server counts its load in slots of this length.
const SLOT: Duration = Duration::from_millis(250);
/// Requests a second. The server refuses any more.
const CAPACITY: u32 = 1_000;

struct Server {
    started: Instant,
    requests: Mutex<Vec<u32>>,
}

impl Server {
    /// In an outage, requests hang until the proxy in front fails them together, once a second.
    async fn handle(&self) -> Option<()> {
        let now = self.started.elapsed();
        let load = self.count(now);
        if OUTAGE.contains(&now) {
            tokio::time::sleep_until(self.started + Duration::from_secs(now.as_secs() + 1)).await;
            return None;
        }
        (per_second(load) <= CAPACITY).then_some(())
    }

    /// Gives the requests so far in this slot.
    fn count(&self, now: Duration) -> u32 {
        let mut requests = self.requests.lock().unwrap();
        let slot = now.div_duration_f64(SLOT) as usize;
        let length = requests.len().max(slot + 1);
        requests.resize(length, 0);
        requests[slot] += 1;
        requests[slot]
    }
}

fn per_second(in_slot: u32) -> u32 {
    (f64::from(in_slot) / SLOT.as_secs_f64()) as u32
}

#[retry(policy = policy, budget = budget)]
async fn call(server: Arc<Server>, policy: Policy, budget: Arc<Budget>) -> Option<()> {
    server.handle().await
}

/// Gives the requests a second in each slot, and the calls that failed in the end.
async fn simulate(policy: Policy, budget: Budget) -> (Vec<u32>, usize) {
    let server = Arc::new(Server { started: Instant::now(), requests: Mutex::default() });
    let (budget, mut clients) = (Arc::new(budget), JoinSet::new());
    for client in 0..CLIENTS {
        let (server, budget) = (server.clone(), budget.clone());
        clients.spawn(async move {
            let mut ticks = interval_at(server.started + PERIOD * client / CLIENTS, PERIOD);
            let mut calls = JoinSet::new();
            for round in 0..RUN.div_duration_f64(PERIOD) as u32 {
                ticks.tick().await;
                let scope = Scope::new().seed((round * CLIENTS + client).into()).keep_waits();
                calls.spawn(scope.run(call(server.clone(), policy, budget.clone())));
            }
            calls.join_all().await.iter().filter(|(outcome, _)| outcome.is_none()).count()
        });
    }
    let failed = clients.join_all().await.iter().sum();
    let slots = RUN.div_duration_f64(SLOT) as usize;
    (server.requests.lock().unwrap().iter().take(slots).copied().map(per_second).collect(), failed)
}

fn draw(path: &str, runs: &[(String, Vec<u32>)]) -> anyhow::Result<()> {
    let root = SVGBackend::new(path, (860, 600)).into_drawing_area();
    root.fill(&WHITE)?;
    let top = runs.iter().flat_map(|(_, load)| load).max().copied().unwrap_or(CAPACITY) * 21 / 20;
    let (end, outage) = (RUN.as_secs_f64(), OUTAGE.start.as_secs_f64()..OUTAGE.end.as_secs_f64());
    for (index, (area, (title, load))) in
        root.split_evenly((runs.len(), 1)).iter().zip(runs).enumerate()
    {
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 20))
            .margin(8)
            .margin_right(20)
            .x_label_area_size(22)
            .y_label_area_size(64)
            .build_cartesian_2d(0.0..end, 0..top)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .y_labels(4)
            .y_desc("requests a second")
            .x_label_formatter(&|x| format!("{x} s"))
            .label_style(("sans-serif", 15))
            .draw()?;
        let (shade, limit) = (BLACK.mix(0.08).filled(), RGBColor(200, 60, 40));
        chart
            .draw_series([Rectangle::new([(outage.start, 0), (outage.end, top)], shade)])?
            .label("server down")
            .legend(move |(x, y)| Rectangle::new([(x, y - 5), (x + 20, y + 5)], shade));
        chart
            .draw_series(LineSeries::new([(0.0, CAPACITY), (end, CAPACITY)], limit))?
            .label("capacity")
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], limit));
        let points = load.iter().zip(0..).map(|(load, slot)| ((SLOT * slot).as_secs_f64(), *load));
        chart.draw_series(LineSeries::new(points, RGBColor(30, 90, 170).stroke_width(2)))?;
        if index == 0 {
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::UpperRight)
                .label_font(("sans-serif", 16))
                .draw()?;
        }
    }
    Ok(root.present()?)
}

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn main() -> anyhow::Result<()> {
    let default_path = concat!(env!("CARGO_MANIFEST_DIR"), "/target/outage.svg");
    let path = std::env::args().nth(1).unwrap_or_else(|| default_path.into());
    let policy = Policy::new().tries(4).base_ms(1_000);
    let ample = || Budget::new(0.0, u32::MAX);

    let mut runs = Vec::new();
    for (title, policy, budget) in [
        ("4 tries, no jitter", policy.jitter(Jitter::None), ample()),
        ("4 tries, the default jitter", policy, ample()),
        ("4 tries, the default jitter, Budget::new(0.1, 20)", policy, Budget::new(0.1, 20)),
    ] {
        let (load, failed) = simulate(policy, budget).await;
        println!(
            "{title}: peak of {} requests a second, {failed} calls failed",
            load.iter().max().unwrap_or(&0)
        );
        runs.push((format!("{title}: {failed} calls fail"), load));
    }
    if let Some(folder) = std::path::Path::new(&path).parent() {
        std::fs::create_dir_all(folder)?;
    }
    draw(&path, &runs)?;
    println!("wrote {path}");
    Ok(())
}
