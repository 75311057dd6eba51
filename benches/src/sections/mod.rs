//! The parts of the report, a file each.

mod budget;
mod build;
mod debug_build;
mod headline;
mod http;
mod keys;
pub mod memory;
pub mod stack;
mod zero_wait;

use anyhow::Result;

use crate::filter::Filter;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Section {
    /// One schedule beside every peer, and the targets
    Headline,
    /// Every key through each interface, beside backon
    Keys,
    /// The same in a debug build
    Debug,
    /// The stack that nested large futures take in a debug build
    Stack,
    /// A success on a full budget, beside tower's
    Budget,
    /// Retries with no wait, in real time
    ZeroWait,
    /// A reqwest call on loopback
    Http,
    /// Many tasks in backoff, and many retries of one call
    Memory,
    /// Compile time and binary size
    Build,
}

impl Section {
    pub fn print(self, filter: &Filter) -> Result<()> {
        match self {
            Self::Headline => headline::print(filter)?,
            Self::Keys => keys::print_release(filter)?,
            Self::Debug => keys::print_debug(filter)?,
            Self::Stack => stack::print()?,
            Self::Budget => budget::print(filter),
            Self::ZeroWait => zero_wait::print(filter),
            Self::Http => http::print(filter)?,
            Self::Memory => memory::print(filter)?,
            Self::Build => build::print(filter)?,
        }
        Ok(())
    }
}
