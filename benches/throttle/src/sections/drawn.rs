//! The throttle against servers drawn from a seed.

use std::ops::Range;

use super::on_paused_clock;
use super::servers::cell;
use crate::markdown;
use crate::model::cases::{Case, drawn};
use crate::model::load::{Load, Outcome, Target, run_throttled};
use crate::model::server::Limit;

/// The throttle's constants were chosen on other seeds.
const SEEDS: Range<u64> = 1_000..1_200;

pub fn print() {
    let mut runs: Vec<_> = SEEDS
        .zip(Load::BOTH.into_iter().cycle())
        .map(|(seed, load)| {
            let case = drawn(seed);
            (on_paused_clock(run_throttled(&case, load, 1)).0, case)
        })
        .collect();
    let count = |holds: fn(&Outcome) -> bool| runs.iter().filter(|run| holds(&run.0)).count();
    let summary = format!(
        "Token buckets of 0.5 to 5,000 a second, called all at once and by a pool in turn. Of {}, \
         {} lose no call, and {} also stay within 3 % of refusals and 1.15× the least time.",
        runs.len(),
        count(|outcome| outcome.lost == 0.0),
        count(|outcome| outcome.meets(Target::RATE_LIMIT)),
    );
    markdown::heading("Servers drawn from a seed", &summary);

    let mut rank = |by: &str, figure: fn(&Outcome) -> f64| {
        runs.sort_by(|a, b| figure(&b.0).total_cmp(&figure(&a.0)));
        [("worst", 0), ("second worst", 1), ("median", runs.len() / 2)].map(|(place, index)| {
            let (outcome, case) = &runs[index];
            markdown::row(format!("{place} {by}"), [describe(case), cell(outcome)])
        })
    };
    let rows = [rank("time", |outcome| outcome.time), rank("refusals", |outcome| outcome.refusals)];
    markdown::table(&["", "server", "lost, refusals, time"], rows.concat());
}

fn describe(case: &Case) -> String {
    let Limit::Bucket { rate, burst } = case.server.limit else {
        unreachable!("buckets are drawn")
    };
    let (hint, travel) = (case.server.hint, 1_000.0 * case.server.travel);
    format!("{rate:.1} a second, burst {burst}, {travel:.0} ms away, hint `{hint:?}`")
}
