//! Measures what `stream::resume` costs an item. Needs Linux and `valgrind`.
//!
//! `cargo run --release --manifest-path benches/stream/Cargo.toml`

mod contenders;
#[path = "../../src/measure/heap.rs"]
#[allow(dead_code, reason = "shared with the main benchmark")]
mod heap;
#[path = "../../src/markdown.rs"]
#[allow(dead_code, reason = "shared with the main benchmark")]
mod markdown;
#[path = "../../src/process.rs"]
#[allow(dead_code, reason = "shared with the main benchmark")]
mod process;

use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::{env, fs};

use anyhow::{Context as _, Result, ensure};

use crate::contenders::{ALL, Arrival, Items};

const ITEMS: u32 = 10_000;
const ARRIVALS: [Arrival; 2] = [Arrival::AtOnce, Arrival::SecondPoll];
/// The argument of the process that runs under callgrind.
const CHILD: &str = "count";

fn main() -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run with --release");
    if env::args().any(|argument| argument == CHILD) { read_all() } else { report() }
}

fn report() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let (dump, marker) = (directory.path().join("dump"), std::any::type_name_of_val(&counted));
    let allocations = process::numbers(
        Command::new("valgrind")
            .args(["--tool=callgrind", "--quiet"])
            .args([format!("--zero-before={marker}"), format!("--dump-after={marker}")])
            .arg(format!("--callgrind-out-file={}", dump.display()))
            .arg(env::current_exe()?)
            .arg(CHILD),
    )?;
    let instructions = |case: usize| -> Result<String> {
        let profile = fs::read_to_string(dump.with_extension((case + 1).to_string()))?;
        let (_, rest) = profile.split_once("\ntotals:").context("callgrind gave no total")?;
        Ok(markdown::whole(rest.trim().parse::<f64>()? / f64::from(ITEMS)))
    };
    let rows = ALL.iter().enumerate().map(|(row, contender)| {
        let (ready, suspended) = (2 * row, 2 * row + 1);
        let most = allocations[ready].max(allocations[suspended]) / f64::from(ITEMS);
        let cells = [instructions(ready)?, instructions(suspended)?, most.to_string()];
        Ok(markdown::row(contender.name, cells))
    });
    let rows = rows.collect::<Result<Vec<_>>>()?;

    let rustc = process::output(Command::new("rustc").arg("--version"))?;
    let method = format!(
        "Instructions an item by callgrind, the reader's loop included; {}, {}.",
        env::consts::ARCH,
        rustc.trim()
    );
    markdown::heading("Streams", &method);
    markdown::table(&["", "item ready", "item after one `Pending`", "allocations"], rows);
    Ok(())
}

/// Makes one dump a case, and prints its allocations.
fn read_all() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (_context, waker) = (runtime.enter(), Waker::from(Arc::new(Task)));
    for contender in ALL {
        for arrival in ARRIVALS {
            let mut items = (contender.build)(arrival);
            // The opening is no part of an item's cost.
            read(&mut items, 0, &waker);
            let before = heap::allocations();
            counted(&mut items, &waker);
            println!("{}", heap::allocations() - before);
        }
    }
    Ok(())
}

#[inline(never)]
fn counted(items: &mut Items, waker: &Waker) {
    for id in 1..=ITEMS {
        read(black_box(items), id, waker);
    }
}

fn read(items: &mut Items, expected: u32, waker: &Waker) {
    loop {
        if let Poll::Ready(item) = items.as_mut().poll_next(&mut Context::from_waker(waker)) {
            return assert!(matches!(item, Some(Ok(id)) if id == u64::from(expected)));
        }
    }
}

/// A timer clones its waker, which for a real task costs a reference count.
struct Task;

impl Wake for Task {
    fn wake(self: Arc<Self>) {}
}
