//! Memory with many tasks in backoff, and over many retries of one call. Each figure comes from a
//! process of its own, since peak RSS never falls.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use retry_core::retry;

use crate::cases::contenders::{self, Contender, Role};
use crate::filter::Filter;
use crate::job::{self, Job};
use crate::markdown::{heading, ratio_at_most, row, table, verdict, whole};
use crate::measure::harness::paused_runtime;
use crate::measure::heap;
use crate::{machine, process};

const TASKS: [u32; 2] = [200_000, 2_000_000];
const RETRIES: [u32; 2] = [10_000, 10_000_000];
const ONE_CALL: &str = "one call";
const MIB: f64 = 1024.0 * 1024.0;

#[derive(clap::Subcommand)]
pub enum Soak {
    Tasks { contender: String, tasks: u32 },
    Retries { retries: u32 },
}

struct Usage {
    heap: f64,
    peak_rss: f64,
}

pub fn print(filter: &Filter) -> Result<()> {
    heading(
        "Memory",
        "Spawned tasks with a tiny body, all in their first wait: MiB on the heap, and peak RSS in \
         parentheses. The targets are judged on the heap. Tokio rounds a task up to a multiple of \
         its cache-line padding.",
    );
    print_tasks(filter)?;
    if filter.admits(ONE_CALL) {
        print_retries()?;
    }
    Ok(())
}

fn print_tasks(filter: &Filter) -> Result<()> {
    let mut measured = Vec::new();
    for Contender { label, role, .. } in contenders::all() {
        if role != Role::Baseline && filter.admits(label) {
            let [few, many] = TASKS.map(|tasks| in_child(&["tasks", label, &tasks.to_string()]));
            measured.push((label, role, few?, many?));
        }
    }
    let peers = measured.iter().filter(|(_, role, ..)| *role == Role::Peer);
    let best = peers.map(|(_, _, few, _)| few.heap).reduce(f64::min);
    let growth = f64::from(TASKS[1] / TASKS[0]);

    let rows = measured.iter().map(|(label, role, few, many)| {
        let mib = |usage: &Usage| format!("{:.1} ({:.1})", usage.heap / MIB, usage.peak_rss / MIB);
        let [against_peers, against_few] = match role {
            Role::Ours => [
                ratio_at_most(1.0, few.heap, best),
                ratio_at_most(growth, many.heap, Some(few.heap)),
            ],
            _ => Default::default(),
        };
        row(*label, [mib(few), mib(many), against_peers, against_few])
    });
    let [few, many] = TASKS.map(|tasks| format!("{} tasks", whole(tasks)));
    let growth = format!("growth, at most {growth}×");
    table(&["", &few, &many, "against the best peer, at most 1×", &growth], rows);
    Ok(())
}

fn print_retries() -> Result<()> {
    let [few, many] = RETRIES.map(|retries| in_child(&["retries", &retries.to_string()]));
    let (few, many) = (few?, many?);
    let cells = |retries, usage: &Usage, growth| {
        let label = format!("{} retries", whole(retries));
        row(label, [whole(usage.heap), format!("{:.1}", usage.peak_rss / MIB), growth])
    };
    let growth = verdict(format!("{} bytes", whole(many.heap - few.heap)), many.heap <= few.heap);
    table(
        &[ONE_CALL, "heap bytes at the last attempt", "peak RSS, MiB", "growth, none"],
        [cells(RETRIES[0], &few, String::new()), cells(RETRIES[1], &many, growth)],
    );
    Ok(())
}

fn in_child(arguments: &[&str]) -> Result<Usage> {
    let mut child = Command::new(std::env::current_exe()?);
    match process::numbers(child.arg("soak").args(arguments))?[..] {
        [heap, peak_rss] => Ok(Usage { heap, peak_rss }),
        _ => bail!("a soak must print two numbers"),
    }
}

impl Soak {
    /// The child's side.
    pub fn serve(self) -> Result<()> {
        let runtime = paused_runtime();
        let heap = match self {
            Self::Tasks { contender, tasks } => {
                runtime.block_on(hold_in_backoff(&contender, tasks))
            }
            Self::Retries { retries } => runtime.block_on(retry_at_length(retries)),
        }?;
        let peak = machine::field("/proc/self/status", "VmHWM").context("peak RSS needs Linux")?;
        println!("{heap} {}", peak.trim_end_matches(" kB").parse::<u64>()? * 1024);
        Ok(())
    }
}

async fn hold_in_backoff(label: &str, tasks: u32) -> Result<u64> {
    let found = contenders::all().into_iter().find(|contender| contender.label == label);
    let spawn = found.context("no such contender")?.spawn;
    // Shared, so each task's first attempt fails and its second succeeds.
    let job = Job::failing(tasks);
    let before = heap::live_bytes();
    (0..tasks).for_each(|_| spawn(job));
    // The paused clock stands still while this task is ready to run.
    while job.attempts() < tasks {
        tokio::task::yield_now().await;
    }
    let held = heap::live_bytes() - before;
    let alive = tokio::runtime::Handle::current().metrics().num_alive_tasks();
    // About one full-jitter wait in two million rounds to zero, and that task goes on at once.
    let early = (job.attempts() - tasks).max(tasks - alive as u32);
    ensure!(early <= tasks / 10_000, "{early} tasks were not in backoff");
    tokio::time::sleep(Duration::from_secs(1)).await;
    ensure!(job.attempts() == 2 * tasks, "not every task made two attempts");
    Ok(held)
}

async fn retry_at_length(retries: u32) -> Result<u64> {
    /// Gives the heap's size while the call is still alive.
    #[retry(tries = "unlimited", base_ms = 1, max_wait_ms = 8)]
    async fn call(job: &Job) -> std::io::Result<u64> {
        job::tiny(job).await.map(|_| heap::live_bytes())
    }

    let job = Job::failing(retries);
    let before = heap::live_bytes();
    let at_last_attempt = call(job).await?;
    ensure!(job.attempts() == retries + 1, "the call stopped early");
    Ok(at_last_attempt - before)
}
