//! An async function under both limits that interrupt.

use core::future::pending;

use retry_core::{Budget, Reason, TimedOut, retry};

use crate::simulator::{Simulator, Ticker};

#[derive(Debug, PartialEq)]
pub enum Error {
    NoReply,
    GaveUp(Reason),
}

impl From<TimedOut> for Error {
    fn from(_: TimedOut) -> Self {
        Self::NoReply
    }
}

/// An attempt that fails hangs.
#[retry(
    timer = Ticker(board),
    tries = "unlimited",
    backoff = "fixed",
    base_ms = 5,
    timeout_ms = 20,
    deadline_ms = 90,
    budget = budget,
    give_up = |_, info| Err(Error::GaveUp(info.reason)),
)]
pub async fn send(board: &Simulator, budget: &Budget, packet: u32) -> Result<u32, Error> {
    if board.attempt() { Ok(packet) } else { pending().await }
}
