//! The parts of the report.

mod drawn;
pub mod overhead;
mod peers;
mod plot;
mod real_server;
mod servers;
mod sharing;
pub mod waiters;

use anyhow::Result;
use clap::ValueEnum;
use tokio::runtime::Builder;

#[derive(Clone, Copy, ValueEnum)]
pub enum Section {
    /// Every client against one modelled rate limit.
    Peers,
    /// The throttle against each kind of limit.
    Servers,
    /// Ten throttles on one quota.
    Sharing,
    /// The throttle against servers drawn from a seed.
    Drawn,
    /// Every client against nginx, in real time.
    Nginx,
    /// The instructions that a throttle adds to a healthy call.
    Overhead,
    /// The time and memory of a long line.
    Waiters,
    /// Writes docs/throttle.svg.
    Plot,
}

impl Section {
    pub fn print(self) -> Result<()> {
        match self {
            Self::Peers => peers::print(),
            Self::Servers => servers::print(),
            Self::Sharing => sharing::print(),
            Self::Drawn => drawn::print(),
            Self::Nginx => real_server::print()?,
            Self::Overhead => overhead::print()?,
            Self::Waiters => waiters::print()?,
            Self::Plot => plot::print()?,
        }
        Ok(())
    }
}

fn on_paused_clock<T>(future: impl Future<Output = T>) -> T {
    let runtime = Builder::new_current_thread().enable_time().start_paused(true).build();
    runtime.expect("a runtime").block_on(future)
}

fn percent(share: f64) -> String {
    format!("{:.1} %", 100.0 * share)
}

/// Lost calls, requests a call, and time as a multiple of the least, which needs every call done.
fn comparison(calls: u32, lost: u32, requests: usize, time: f64) -> [String; 3] {
    let time = if lost == 0 { format!("{time:.2}×") } else { crate::markdown::ABSENT.to_owned() };
    let calls = f64::from(calls);
    [percent(f64::from(lost) / calls), format!("{:.2}", requests as f64 / calls), time]
}
