//! The time and memory of a long line.

use std::alloc::System;
use std::future::poll_fn;
use std::pin::pin;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use retry_core::{Throttle, retry};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use super::on_paused_clock;
use crate::model::api::Error;
use crate::{markdown, process};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FEW: u32 = 100_000;
const MANY: u32 = 1_000_000;
const ROUNDS: usize = 5;

struct Cost {
    seconds: f64,
    megabytes: f64,
    polls_a_call: f64,
}

pub fn print() -> Result<()> {
    markdown::heading(
        "A long line",
        "A task for each call, all waiting at once, and let through at 1,000 a second on the paused \
         clock. Time is real, and the fastest of five rounds. Memory is the heap, tasks included.",
    );
    let (mut few, mut many) = (measure(FEW)?, measure(MANY)?);
    for _ in 1..ROUNDS {
        few.seconds = few.seconds.min(measure(FEW)?.seconds);
        many.seconds = many.seconds.min(measure(MANY)?.seconds);
    }
    let row = |label, figure: fn(&Cost) -> f64, most| {
        let (few, many) = (figure(&few), figure(&many));
        let growth = markdown::ratio_at_most(most, many, Some(few));
        markdown::row(label, [format!("{few:.2}"), format!("{many:.2}"), growth])
    };
    markdown::table(
        &["waiters", &markdown::whole(FEW), &markdown::whole(MANY), "growth"],
        [
            row("seconds", |cost| cost.seconds, 12.0),
            row("megabytes", |cost| cost.megabytes, 12.0),
            row("polls a call", |cost| cost.polls_a_call, 1.2),
        ],
    );
    Ok(())
}

fn measure(waiters: u32) -> Result<Cost> {
    let mut child = Command::new(std::env::current_exe()?);
    match process::numbers(child.args(["drain", &waiters.to_string()]))?[..] {
        [seconds, megabytes, polls_a_call] => Ok(Cost { seconds, megabytes, polls_a_call }),
        ref numbers => bail!("the child printed {numbers:?}"),
    }
}

static THROTTLE: Throttle = Throttle::new().at_most(1_000.0);
static POLLS: AtomicU32 = AtomicU32::new(0);

#[retry(tries = 6, base_ms = 500, when = Error::verdict, throttle = &THROTTLE)]
async fn call() -> Result<(), Error> {
    Ok(())
}

async fn call_counting_polls() -> Result<(), Error> {
    let mut call = pin!(call());
    poll_fn(|cx| {
        POLLS.fetch_add(1, Relaxed);
        call.as_mut().poll(cx)
    })
    .await
}

/// The child's side.
pub fn drain(waiters: u32) {
    let started = Instant::now();
    let bytes = on_paused_clock(async {
        let tasks: Vec<_> = (0..waiters).map(|_| tokio::spawn(call_counting_polls())).collect();
        // The paused clock moves only once every task has joined the line.
        tokio::time::sleep(Duration::from_millis(1)).await;
        let heap = ALLOCATOR.stats();
        for task in tasks {
            assert_eq!(task.await.expect("no panic"), Ok(()));
        }
        heap.bytes_allocated - heap.bytes_deallocated
    });
    let polls = f64::from(POLLS.load(Relaxed)) / f64::from(waiters);
    println!("{} {} {polls}", started.elapsed().as_secs_f64(), bytes as f64 / 1e6);
}
