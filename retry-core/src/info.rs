//! The values that predicates and hooks give and get.

use core::fmt;
use core::time::Duration;

/// What `when` or `when_ok` makes of an outcome. They may give a `bool` instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Return this outcome.
    Stop,
    /// Try again after the scheduled wait.
    Retry,
    /// Try again after this long or the scheduled wait, whichever is longer.
    ///
    /// It uses up a try, and jitter may add a tenth. If it is over a time limit, or over
    /// `max_hint` while the tries are limited, the call gives up at once. To a `throttle` it is a
    /// refusal, which slows every call.
    After(Duration),
    /// Like [`After`](Self::After), but this wait replaces the scheduled one, gets no jitter, and
    /// is no refusal.
    Exactly(Duration),
}

impl Verdict {
    /// The server asked us to slow down, and gave no length.
    pub const BUSY: Self = Self::After(Duration::ZERO);
}

impl From<bool> for Verdict {
    #[inline]
    fn from(retry: bool) -> Self {
        if retry { Self::Retry } else { Self::Stop }
    }
}

/// The second argument of `on_retry`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RetryInfo {
    /// The attempt that failed, from 1.
    pub attempt: u32,
    /// The wait that follows, jitter included.
    pub wait: Duration,
}

impl RetryInfo {
    /// For the test of a hook.
    #[must_use]
    pub const fn new(attempt: u32, wait: Duration) -> Self {
        Self { attempt, wait }
    }
}

/// The second argument of `give_up`, and the error of `Attempts::failed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GiveUpInfo {
    /// The tries used since the count last started afresh. With `share_tries`, those of inner
    /// functions too.
    pub attempts: u32,
    /// Why there is no further attempt.
    pub reason: Reason,
}

impl GiveUpInfo {
    /// For the test of a hook.
    #[must_use]
    pub const fn new(attempts: u32, reason: Reason) -> Self {
        Self { attempts, reason }
    }
}

impl fmt::Display for GiveUpInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gave up after attempt {}: {}", self.attempts, self.reason)
    }
}

impl core::error::Error for GiveUpInfo {}

/// Why a call gave up. Displays as in the events: `out_of_time`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Its own `tries`, or those of an enclosing `share_tries`, are used up.
    Exhausted,
    /// `when` said not to retry the error.
    Permanent,
    /// A time limit has passed, or would have during the wait.
    OutOfTime,
    /// [`Verdict::After`] asked for more than `max_hint`.
    WaitTooLong,
    /// The `cancel` future is ready.
    Cancelled,
    /// The `budget` holds no whole retry.
    OverBudget,
    /// `on_retry` returned an error.
    HookFailed,
    /// The `throttle` gave no turn in time, or the server's quota is spent.
    Throttled,
    /// The `breaker` is open.
    BreakerOpen,
}

impl Reason {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exhausted => "exhausted",
            Self::Permanent => "permanent",
            Self::OutOfTime => "out_of_time",
            Self::WaitTooLong => "wait_too_long",
            Self::Cancelled => "cancelled",
            Self::OverBudget => "over_budget",
            Self::HookFailed => "hook_failed",
            Self::Throttled => "throttled",
            Self::BreakerOpen => "breaker_open",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// `timeout` or `deadline` dropped an attempt.
///
/// The function's error type must implement `From<TimedOut>`. `io::Error`, `Box<dyn Error>` and
/// `anyhow::Error` do, as do `tonic::Status` and `sqlx::Error` with their features. A function
/// that returns `Option` gives `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimedOut;

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("the attempt timed out")
    }
}

impl core::error::Error for TimedOut {}

#[cfg(feature = "std")]
impl From<TimedOut> for std::io::Error {
    fn from(timed_out: TimedOut) -> Self {
        Self::new(std::io::ErrorKind::TimedOut, timed_out)
    }
}

/// A `throttle` or a `breaker` did not let the first attempt go, so nothing was sent.
///
/// The function's error type must implement `From<Rejected>`, as for [`TimedOut`]. `transient`
/// calls it permanent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rejected;

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("the call was not sent, as the server is down or overloaded")
    }
}

impl core::error::Error for Rejected {}

#[cfg(feature = "std")]
impl From<Rejected> for std::io::Error {
    fn from(rejected: Rejected) -> Self {
        Self::other(rejected)
    }
}
