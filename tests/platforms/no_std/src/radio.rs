//! Async calls: a function under both limits that interrupt, and an inline one.

use core::future::pending;

use retry_core::{Budget, Reason, TimedOut, retry, retrying};

use crate::simulator::{Simulator, Ticker, run};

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

/// Raises `power` until an attempt gets through.
pub fn calibrate(board: &Simulator, mut power: u16) -> Option<u16> {
    run(retrying!(timer = Ticker(board), base_ms = 10, jitter = "none", keep(power), async {
        *power += 1;
        board.attempt().then_some(*power)
    }))
}
