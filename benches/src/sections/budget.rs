//! What a success costs a full budget, beside tower's.

use std::hint::black_box;
use std::sync::Barrier;
use std::thread;

use retry_core::__private::{Count, Shared};
use tower::retry::budget::Budget;

use crate::filter::Filter;
use crate::markdown::{heading, row, table, verdict};
use crate::measure::wall::{median, seconds};
use crate::settings::Settings;

const TARGET: f64 = 5.0;
const DEPOSITS: u32 = 2_000_000;
const ROUNDS: usize = 7;

pub fn print(filter: &Filter) {
    heading("Budget", "Nanoseconds that each thread spends on a success, with one shared budget.");
    let rows = [("one thread", 1), ("two threads", 2)].into_iter();
    let rows = rows.filter(|(label, _)| filter.admits(label)).map(|(label, threads)| {
        let Settings { budget, tower_budget, .. } = Settings::new();
        let ours = nanoseconds(threads, || earn(black_box(&budget)));
        let theirs = nanoseconds(threads, || black_box(&tower_budget).deposit());
        let times_faster = verdict(format!("{:.0}×", theirs / ours), theirs / ours >= TARGET);
        row(label, [format!("{ours:.2}"), format!("{theirs:.2}"), times_faster])
    });
    table(&["", "`Budget`, full", "`TpsBudget`", &format!("faster, at least {TARGET}×")], rows);
}

/// The median round: in the fastest, the threads may not have overlapped.
fn nanoseconds(threads: usize, deposit: impl Fn() + Sync) -> f64 {
    let start = Barrier::new(threads);
    let work = || {
        start.wait();
        seconds(|| (0..DEPOSITS).for_each(|_| deposit()))
    };
    let round = |_| {
        thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            workers.into_iter().map(|worker| worker.join().expect("no panic")).sum::<f64>()
        })
    };
    let total = median((0..ROUNDS).map(round).collect());
    total / threads as f64 * 1e9 / f64::from(DEPOSITS)
}

/// What a call does with its budget when it succeeds.
fn earn(budget: &retry_core::Budget) {
    Count::START.succeeded(Shared { budget: Some(budget), ..Shared::NONE });
}
