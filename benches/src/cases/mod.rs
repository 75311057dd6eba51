//! The functions whose calls are counted and timed.

pub mod contenders;
pub mod function;
pub mod keys;

use anyhow::{Context, Result};

use crate::measure::harness::Case;

pub fn all() -> Vec<Case> {
    let contenders = contenders::all().into_iter();
    let keys = keys::all().into_iter().chain([keys::baseline()]).flat_map(|row| row.cases);
    let contenders = contenders.flat_map(|contender| [contender.tiny, contender.kilobyte]);
    contenders.chain(keys.flat_map(|(_, cases)| [cases.tiny, cases.large])).collect()
}

pub fn find<'a>(cases: &'a [Case], name: &str) -> Result<&'a Case> {
    let found = cases.iter().find(|case| case.name == name);
    found.with_context(|| format!("there is no case `{name}`; `list` prints the names"))
}
