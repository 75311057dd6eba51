//! Ten throttles on one quota.

use super::{on_paused_clock, percent};
use crate::markdown;
use crate::model::cases::shared_quota;
use crate::model::load::{Load, Outcome, Target, least_share, run_throttled};

const RUNS: usize = 40;

pub fn print() {
    let runs: Vec<_> = (shared_quota().zip(Load::BOTH.into_iter().cycle()).take(RUNS))
        .map(|(case, load)| on_paused_clock(run_throttled(&case, load, 10)))
        .map(|(outcome, clients)| (outcome, least_share(&clients)))
        .collect();
    let met = runs.iter().filter(|(outcome, _)| outcome.meets(Target::SHARED_QUOTA)).count();
    let summary = format!(
        "Ten clients, each with its own throttle and 500 calls, on 50 a second. Of {RUNS} runs, {met} \
         lose no call and stay within 5 % of refusals and 1.15× the least time."
    );
    markdown::heading("One quota, ten throttles", &summary);

    let row = |label, figure: fn(&(Outcome, f64)) -> f64, show: fn(f64) -> String| {
        let mut figures: Vec<_> = runs.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        markdown::row(label, [0, RUNS / 2, RUNS - 1].map(|index| show(figures[index])))
    };
    markdown::table(
        &["", "least", "median", "most"],
        [
            row("lost", |run| run.0.lost, percent),
            row("refusals after the first wave", |run| run.0.refusals, percent),
            row("time", |run| run.0.time, |time| format!("{time:.2}×")),
            row("the worst-served client's part of an even share, half-way", |run| run.1, percent),
        ],
    );
}
