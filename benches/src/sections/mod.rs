//! The parts of the report, a file each.

mod headline;

use anyhow::Result;

use crate::filter::Filter;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Section {
    /// One schedule beside every peer, and the targets
    Headline,
}

impl Section {
    pub fn print(self, filter: &Filter) -> Result<()> {
        match self {
            Self::Headline => headline::print(filter),
        }
    }
}
