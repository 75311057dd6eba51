//! What a healthy call costs, on one thread and on two.

use std::sync::Barrier;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::time::{ClockId, clock_gettime};

use crate::cases::{self, Contender, FAILSAFE, OURS, RECLOSER};
use crate::markdown::{heading, ratio_at_most, row, table, whole};
use crate::measure::harness::Harness;
use crate::measure::{callgrind, wall};

const ROUNDS: usize = 9;
const ROUND: Duration = Duration::from_millis(40);
const CALLS_BETWEEN_LOOKS: u32 = 2_000;

pub fn print() -> Result<()> {
    let all = cases::all();
    let costs = callgrind::count(&std::env::current_exe()?, &Vec::from_iter(&all), 0)?;
    heading(
        "A healthy call",
        "Instructions are those added to the body, which heads each table. The peers do not retry. \
         Times are a thread's CPU time for a whole call. Two threads share one breaker or hedge, \
         and the counter of allocations. If they did not run at once, their time shows nothing. \
         The `test-util` features of tokio's and seatbelt's clocks are on.",
    );
    for contenders in [cases::breakers(), cases::hedges()] {
        let body = costs.of(&contenders[0].case());
        let header =
            ["", "instructions", "allocations", "ns, 1 thread", "ns, 2 threads", "at once"];
        let rows = contenders.iter().map(|contender| {
            let (case, alone, both) = (contender.case(), time(contender, 1), time(contender, 2));
            let cost = costs.of(&case);
            let cells = [
                whole(cost.instructions - body.instructions),
                format!("{:.1}", cost.allocations),
                format!("{:.1}", alone.nanoseconds),
                format!("{:.1}", both.nanoseconds),
                format!("{:.0} %", 100.0 * both.overlap),
            ];
            row(case.name, cells)
        });
        table(&header, rows);
    }
    let added = |name| {
        let cost = costs.of(cases::find(&all, name)?);
        anyhow::Ok(cost.instructions - costs.of(&all[0]).instructions)
    };
    let verdict = ratio_at_most(0.5, added(OURS)?, Some(added(RECLOSER)?.min(added(FAILSAFE)?)));
    println!(
        "\nThe loop and a breaker, at most half the cheaper of recloser and failsafe: {verdict}."
    );
    Ok(())
}

struct Timing {
    nanoseconds: f64,
    /// The least part of the round for which all threads must have been running.
    overlap: f64,
}

/// The medians of the rounds in which the threads ran most: one that runs alone meets no contention.
fn time(contender: &Contender, threads: usize) -> Timing {
    let mut rounds = Vec::from_iter((0..ROUNDS).map(|_| round(contender, threads)));
    rounds.sort_by(|a, b| b.overlap.total_cmp(&a.overlap));
    let median =
        |of: fn(&Timing) -> f64| wall::median(rounds[..ROUNDS / 3].iter().map(of).collect());
    Timing {
        nanoseconds: median(|round| round.nanoseconds),
        overlap: median(|round| round.overlap),
    }
}

fn round(contender: &Contender, threads: usize) -> Timing {
    let start = Barrier::new(threads);
    let work = || {
        let case = contender.case();
        let harness = Harness::new(&case, 0);
        start.wait();
        let (began, cpu_before, mut calls) = (Instant::now(), cpu_seconds(), 0);
        while began.elapsed() < ROUND {
            harness.repeat(CALLS_BETWEEN_LOOKS);
            calls += CALLS_BETWEEN_LOOKS;
        }
        (began..Instant::now(), cpu_seconds() - cpu_before, calls)
    };
    let runs = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
        Vec::from_iter(threads.into_iter().map(|thread| thread.join().unwrap()))
    });
    let began = runs.iter().map(|run| run.0.start).min().unwrap();
    let length = (runs.iter().map(|run| run.0.end).max().unwrap() - began).as_secs_f64();
    let cpu: f64 = runs.iter().map(|run| run.1).sum();
    let calls: u32 = runs.iter().map(|run| run.2).sum();
    Timing {
        nanoseconds: 1e9 * cpu / f64::from(calls),
        overlap: (cpu / length - (threads - 1) as f64).max(0.0),
    }
}

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}
