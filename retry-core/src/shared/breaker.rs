//! Fails calls at once while their server is dead.

use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::time::Duration;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::time::HostInstant;

/// A burst of failures that is shorter may be one lost connection.
const SHORTEST_OUTAGE: Duration = Duration::from_secs(1);
/// Lets a first pause of zero grow.
const SHORTEST_SECOND_PAUSE: Duration = Duration::from_millis(1);

/// Fails calls at once while their server is dead, so that they do not each wait out their tries.
///
/// It opens when 20 different calls have failed in a row, over at least a second. A failure is an
/// attempt that `when` would retry, or that a time limit dropped. Any other answer, a refusal
/// included, shows that the server is there, and closes it.
///
/// While it is open, one attempt goes as a probe after each pause. The other calls give up with
/// [`Reason::BreakerOpen`](crate::Reason::BreakerOpen), unless their tries are unlimited: those wait.
///
/// ```
/// use retry_core::{Breaker, retry, transient};
///
/// static DATABASE: Breaker = Breaker::new();
///
/// #[retry(when = transient, timeout_ms = 500, breaker = &DATABASE)]
/// async fn query() -> std::io::Result<()> {
///     Ok(())
/// }
///
/// assert!(!DATABASE.is_open());
/// ```
pub struct Breaker {
    failures: u32,
    first_pause: Duration,
    longest_pause: Duration,
    // Copies of what the lock guards, so that a healthy call only reads.
    is_failing: AtomicBool,
    is_open: AtomicBool,
    state: Mutex<State>,
}

/// Names a run of failures with no answer in between, so that a call counts in it once.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Streak(u32);

struct State {
    streak: Streak,
    health: Health,
}

enum Health {
    Answering,
    Failing { calls: u32, since: HostInstant },
    Open { last_probe: HostInstant, pause: Duration },
}

impl Breaker {
    /// A closed breaker, with the defaults.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            failures: 20,
            first_pause: Duration::from_secs(1),
            longest_pause: Duration::from_secs(5),
            is_failing: AtomicBool::new(false),
            is_open: AtomicBool::new(false),
            state: Mutex::new(State { streak: Streak(1), health: Health::Answering }),
        }
    }

    /// How many different calls must fail in a row. 0 counts as 1. The default is 20.
    #[must_use]
    pub const fn failures(mut self, calls: u32) -> Self {
        self.failures = calls;
        self
    }

    /// The pause before a probe, which doubles from `first` to `longest`. `longest` wins over
    /// `first`. The defaults are 1 s and 5 s.
    #[must_use]
    pub const fn pause(mut self, first: Duration, longest: Duration) -> Self {
        (self.first_pause, self.longest_pause) = (first, longest);
        self
    }

    /// Whether the server counts as dead, for a health check. Only a call can close it again.
    #[inline]
    #[must_use]
    pub fn is_open(&self) -> bool {
        self.is_open.load(Relaxed)
    }

    /// Whether an attempt could go now.
    pub(crate) fn would_pass(&self) -> bool {
        !self.is_open() || self.lock().health.admits(HostInstant::now())
    }

    /// Whether this attempt goes. If it is a probe, the next pause begins now, so nothing depends
    /// on its ever ending.
    pub(crate) fn pass(&self) -> bool {
        if !self.is_open() {
            return true;
        }
        let mut state = self.lock();
        let now = HostInstant::now();
        let passes = state.health.admits(now);
        if let (true, Health::Open { last_probe, pause }) = (passes, &mut state.health) {
            let doubled = pause.saturating_mul(2).max(SHORTEST_SECOND_PAUSE);
            (*last_probe, *pause) = (now, doubled.min(self.longest_pause));
        }
        passes
    }

    #[inline]
    pub(crate) fn answered(&self) {
        if self.is_failing.load(Relaxed) {
            self.close();
        }
    }

    /// `counted_in` is the calling side's memory of the streak in which it last failed.
    pub(crate) fn failed(&self, counted_in: &mut Streak) {
        let mut state = self.lock();
        let now = HostInstant::now();
        let is_new_call = core::mem::replace(counted_in, state.streak) != state.streak;
        let (calls, since) = match state.health {
            Health::Answering => (1, now),
            Health::Failing { calls, since } => {
                (calls.saturating_add(is_new_call.into()), since.min(now))
            }
            Health::Open { .. } => return,
        };
        self.is_failing.store(true, Relaxed);
        if calls < self.failures || now - since < SHORTEST_OUTAGE {
            state.health = Health::Failing { calls, since };
            return;
        }
        let pause = self.first_pause.min(self.longest_pause);
        state.health = Health::Open { last_probe: now, pause };
        self.is_open.store(true, Relaxed);
        drop(state);
        #[cfg(feature = "tracing")]
        tracing::warn!(target: "retry_core", failed_calls = calls, "breaker opened");
    }

    #[cold]
    fn close(&self) {
        let mut state = self.lock();
        *state =
            State { streak: Streak(state.streak.0.wrapping_add(1)), health: Health::Answering };
        self.is_failing.store(false, Relaxed);
        let was_open = self.is_open.swap(false, Relaxed);
        drop(state);
        if was_open {
            #[cfg(feature = "tracing")]
            tracing::info!(target: "retry_core", "breaker closed");
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Health {
    fn admits(&self, now: HostInstant) -> bool {
        match *self {
            // A `static` outlives a test's paused clock, so time may seem to have gone back.
            Self::Open { last_probe, pause } => now < last_probe || now - last_probe >= pause,
            _ => true,
        }
    }
}

impl Default for Breaker {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Breaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Breaker")
            .field("is_open", &self.is_open())
            .field("failures", &self.failures)
            .field("pause", &(self.first_pause, self.longest_pause))
            .finish_non_exhaustive()
    }
}
