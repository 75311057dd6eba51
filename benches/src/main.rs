//! Measures retry-core beside other retry crates and prints Markdown tables.

mod cases;
mod filter;
mod job;
mod machine;
mod markdown;
mod measure;
mod process;
mod sections;
mod settings;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand, ValueEnum, value_parser};

use crate::filter::Filter;
use crate::measure::callgrind;
use crate::sections::Section;
use crate::sections::memory::Soak;
use crate::settings::RETRIES;

#[derive(Parser)]
#[command(about, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The sections to run [default: all]
    sections: Vec<Section>,
    #[command(flatten)]
    filter: Filter,
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Print the names that `profile` takes
    List,
    /// Run one case under callgrind and print the path of its profile
    Profile {
        case: String,
        /// How many attempts of each call fail
        #[arg(long, default_value_t = 0)]
        #[arg(value_parser = value_parser!(u32).range(..=i64::from(RETRIES)))]
        failures: u32,
    },
    /// What a child process runs under callgrind
    #[command(hide = true)]
    Count { failures: u32, cases: Vec<String> },
    /// What a child process runs for the memory section
    #[command(hide = true, subcommand)]
    Soak(Soak),
    /// What the debug build runs for the stack section
    #[command(hide = true)]
    Depths,
}

fn main() -> Result<()> {
    let Arguments { sections, filter, task } = Arguments::parse();
    match task {
        None if sections.is_empty() => report(Section::value_variants(), &filter),
        None => report(&sections, &filter),
        Some(Task::List) => {
            cases::all().iter().for_each(|case| println!("{}", case.name));
            Ok(())
        }
        Some(Task::Profile { case, failures }) => callgrind::profile(&case, failures),
        Some(Task::Count { failures, cases }) => callgrind::serve(&cases, failures),
        Some(Task::Soak(soak)) => soak.serve(),
        Some(Task::Depths) => sections::stack::serve(),
    }
}

fn report(sections: &[Section], filter: &Filter) -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run with --release; the `debug` section makes its own build");
    println!("{}", machine::describe()?);
    sections.iter().try_for_each(|section| section.print(filter))
}
