//! Measures retry-core's breaker and hedge beside other crates' and prints Markdown tables.
//! It needs Linux, `valgrind`, and two idle cores.
//!
//! `cargo run --release --manifest-path benches/outage/Cargo.toml`

mod cases;
mod peers;
mod sections;
mod settings;

// These are shared with the other benchmarks and the tests, which use more of them.
#[allow(dead_code)]
#[path = "../../../tests/support/fault.rs"]
mod fault;
#[allow(dead_code)]
#[path = "../../src/job.rs"]
mod job;
#[allow(dead_code)]
#[path = "../../src/markdown.rs"]
mod markdown;
#[allow(dead_code)]
#[path = "../../src/measure/mod.rs"]
mod measure;
#[allow(dead_code)]
#[path = "../../../tests/support/outage.rs"]
mod outage;
#[allow(dead_code)]
#[path = "../../src/process.rs"]
mod process;
#[allow(dead_code)]
#[path = "../../../tests/support/tail.rs"]
mod tail;

use anyhow::{Result, bail, ensure};

fn main() -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run with --release");
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => {
            // First, since tokio's clock is slower to read once it has been paused.
            sections::cost::print()?;
            sections::breakers::print();
            sections::hedges::print();
            Ok(())
        }
        // What a child process runs under callgrind.
        [task, failures, cases @ ..] if task == "count" => {
            measure::callgrind::serve(cases, failures.parse()?)
        }
        _ => bail!("this program takes no arguments"),
    }
}
