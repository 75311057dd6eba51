//! The engine for a loop of the user's own.

use core::fmt;
use core::panic::Location;
use core::time::Duration;

use crate::engine::{Engine, Failure, Policy, Terms};
use crate::info::{GiveUpInfo, Verdict};
use crate::time::{Host, HostInstant};

/// The count and the schedule of a loop of your own: around a `select!`, in a `poll` function, or
/// handed from layer to layer. It never sleeps.
///
/// It obeys the policy's time limits, and takes an attempt to begin when the wait that it gave
/// ends. It logs like any call, under the name of the source file that made it.
///
/// ```
/// use retry_core::{Jitter, Policy, Reason};
/// use std::time::Duration;
///
/// let mut attempts = Policy::new().tries(2).jitter(Jitter::None).attempts();
///
/// assert_eq!(attempts.failed(true), Ok(Duration::from_millis(100)));
/// assert_eq!(attempts.failed(true).unwrap_err().reason, Reason::Exhausted);
/// assert_eq!(attempts.count(), 2);
/// attempts.reset();
/// assert!(attempts.failed(true).is_ok());
/// ```
#[derive(Clone)]
#[must_use]
pub struct Attempts {
    policy: Policy,
    file: &'static str,
    engine: Engine<HostInstant>,
}

impl Policy {
    /// Begins a loop of your own. `max_elapsed` counts from here. Needs the `std` feature.
    #[track_caller]
    #[cfg_attr(docsrs, doc(auto_cfg = false), doc(cfg(feature = "std")))]
    pub fn attempts(self) -> Attempts {
        let engine = Engine::start(&Terms::new(self, ""), Host);
        Attempts { policy: self, file: Location::caller().file(), engine }
    }
}

impl Attempts {
    /// Counts a failure, and gives the time to wait before the next attempt. `verdict` is a
    /// [`Verdict`] or a `bool`, as `when` gives.
    ///
    /// # Errors
    ///
    /// The reason to give up.
    pub fn failed(&mut self, verdict: impl Into<Verdict>) -> Result<Duration, GiveUpInfo> {
        let terms = Terms::new(self.policy, self.file);
        let failure = Failure::of_type("unknown").verdict(verdict.into());
        match self.engine.failed(&terms, Host, &failure) {
            Ok(wait) => Ok(Duration::from_nanos(wait.to_sleep)),
            Err(stop) => Err(self.engine.give_up(&terms, stop, &failure)),
        }
    }

    /// Starts the tries, the backoff and `max_elapsed` afresh, as after a success. If there were
    /// failures, it logs a recovery.
    pub fn reset(&mut self) {
        let terms = Terms::new(self.policy, self.file);
        if self.engine.has_failed() {
            self.engine.recovered(&terms);
        }
        self.engine = Engine::start(&terms, Host);
    }

    /// The failures since the count last started afresh.
    #[must_use]
    pub fn count(&self) -> u32 {
        self.engine.attempt() - 1
    }
}

impl fmt::Debug for Attempts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attempts")
            .field("policy", &self.policy)
            .field("count", &self.count())
            .finish_non_exhaustive()
    }
}
