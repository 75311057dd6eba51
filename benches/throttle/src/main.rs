//! Measures the throttle, and prints Markdown.

mod clients;
mod machine;
#[path = "../../src/markdown.rs"]
#[allow(dead_code, reason = "shared with the main benchmark")]
mod markdown;
#[path = "../../../tests/throttle/model/mod.rs"]
mod model;
mod nginx;
#[path = "../../src/process.rs"]
#[allow(dead_code, reason = "shared with the main benchmark")]
mod process;
mod sections;

use anyhow::Result;
use clap::{Parser, Subcommand, ValueEnum};

use crate::sections::{Section, overhead, waiters};

/// Measures the throttle, and prints Markdown.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The default is all of them.
    sections: Vec<Section>,
    #[command(subcommand)]
    child: Option<Child>,
}

/// Measurements that need a process of their own.
#[derive(Subcommand)]
enum Child {
    #[command(hide = true)]
    Repeat { subject: overhead::Subject },
    #[command(hide = true)]
    Drain { waiters: u32 },
}

fn main() -> Result<()> {
    let Arguments { sections, child } = Arguments::parse();
    match child {
        Some(Child::Repeat { subject }) => overhead::repeat(subject),
        Some(Child::Drain { waiters }) => waiters::drain(waiters),
        None => {
            println!("{}", machine::describe()?);
            let chosen = if sections.is_empty() { Section::value_variants() } else { &sections };
            chosen.iter().try_for_each(|section| section.print())?;
        }
    }
    Ok(())
}
