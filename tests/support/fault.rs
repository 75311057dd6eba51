//! An error with a variant for each kind of verdict.

use std::time::Duration;

use retry_core::{Rejected, TimedOut, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{self:?}")]
pub enum Fault {
    Unavailable,
    BadRequest,
    /// With a hint, in milliseconds.
    Busy(u64),
    TimedOut,
    Rejected,
}

impl Fault {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Unavailable | Self::TimedOut => Verdict::Retry,
            Self::Busy(hint) => Verdict::After(Duration::from_millis(*hint)),
            Self::BadRequest | Self::Rejected => Verdict::Stop,
        }
    }
}

impl From<TimedOut> for Fault {
    fn from(_: TimedOut) -> Self {
        Self::TimedOut
    }
}

impl From<Rejected> for Fault {
    fn from(_: Rejected) -> Self {
        Self::Rejected
    }
}
