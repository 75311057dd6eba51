//! Counts the instructions and allocations of a call, for many cases in one child process.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::harness::{Case, Harness};
use crate::{cases, process};

/// Callgrind counts each byte of a `rep movsb` as an instruction, which would overcharge whoever
/// copies a large future. These thresholds keep glibc on vector moves.
const NO_REP_INSTRUCTIONS: &str =
    "glibc.cpu.x86_rep_movsb_threshold=1000000:glibc.cpu.x86_rep_stosb_threshold=1000000";

/// Of one call, the harness included.
#[derive(Clone, Copy)]
pub struct Cost {
    pub instructions: f64,
    pub allocations: f64,
}

pub struct Costs(HashMap<String, Cost>);

impl Costs {
    pub fn of(&self, case: &Case) -> Cost {
        self.0[&case.name]
    }
}

/// Runs `cases` in `program`, a build of this package, on a job that fails `failures` times.
pub fn count(program: &Path, cases: &[&Case], failures: u32) -> Result<Costs> {
    let directory = tempfile::tempdir()?;
    let output = directory.path().join("dump");
    let allocations = run(program, cases, failures, &["zero-before", "dump-after"], &output)?;
    let mut costs = HashMap::new();
    for (index, (case, allocations)) in cases.iter().zip(allocations).enumerate() {
        let [idle, busy] = dumps(&output, index).map(|dump| total(&dump));
        let calls = f64::from(calls(case, failures));
        let cost = Cost { instructions: (busy? - idle?) / calls, allocations: allocations / calls };
        costs.insert(case.name.clone(), cost);
    }
    Ok(Costs(costs))
}

/// Leaves the profile of one case where `callgrind_annotate` can read it.
pub fn profile(name: &str, failures: u32) -> Result<()> {
    let all = cases::all();
    let case = cases::find(&all, name)?;
    let program = std::env::current_exe()?;
    let output = program.with_file_name("callgrind.out");
    run(&program, &[case], failures, &["toggle-collect"], &output)?;
    eprintln!("The profile of {} calls, for callgrind_annotate:", calls(case, failures));
    println!("{}", output.display());
    Ok(())
}

/// Sets each of callgrind's `triggers` on [`counted`], and gives each case's allocations.
fn run(
    program: &Path,
    cases: &[&Case],
    failures: u32,
    triggers: &[&str],
    output: &Path,
) -> Result<Vec<f64>> {
    let marker = std::any::type_name_of_val(&counted);
    let mut valgrind = Command::new("valgrind");
    valgrind
        .env("GLIBC_TUNABLES", NO_REP_INSTRUCTIONS)
        .args(["--tool=callgrind", "--quiet", "--dump-instr=yes"])
        .args(triggers.iter().map(|trigger| format!("--{trigger}={marker}")))
        .arg(format!("--callgrind-out-file={}", output.display()))
        .arg(program)
        .args(["count", &failures.to_string()])
        .args(cases.iter().map(|case| &case.name));
    process::numbers(&mut valgrind)
}

/// The child's side. It makes two dumps a case, of no calls and of many, whose difference is free
/// of all set-up.
pub fn serve(names: &[String], failures: u32) -> Result<()> {
    let all = cases::all();
    for name in names {
        let case = cases::find(&all, name)?;
        let harness = Harness::new(case, failures);
        // Thread-locals, random seeds and tracing's call sites are set up on first use.
        harness.repeat(1);
        counted(&harness, 0);
        let before = harness.allocations();
        counted(&harness, calls(case, failures));
        println!("{}", harness.allocations() - before);
    }
    Ok(())
}

#[inline(never)]
fn counted(harness: &Harness, calls: u32) {
    harness.repeat(calls);
    // A tail call would hide this function's return from callgrind.
    std::hint::black_box(());
}

/// Many, to average out random numbers that are made in blocks, unless the waits take real time.
fn calls(case: &Case, failures: u32) -> u32 {
    if case.is_blocking() && failures > 0 { 4 } else { 128 }
}

fn dumps(output: &Path, case_index: usize) -> [PathBuf; 2] {
    [1, 2].map(|part| output.with_extension((2 * case_index + part).to_string()))
}

fn total(dump: &Path) -> Result<f64> {
    let text = fs::read_to_string(dump).with_context(|| format!("no {}", dump.display()))?;
    let total = text.lines().find_map(|line| line.strip_prefix("totals:"));
    Ok(total.context("a callgrind dump has no total")?.trim().parse()?)
}
