//! Paces the calls to one server at the rate that its refusals show.

mod gate;
mod line;
mod pace;
mod rate;

use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::task::Waker;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use self::gate::Turn;
use self::gate::{Claim, Deferred, Gate};
use self::pace::Pace;
pub(crate) use self::pace::Pass;
use crate::time::HostInstant;
use crate::time::nanos::{Nanos, nanos};

/// Learns a server's rate limit, and makes the calls that share it take turns at that pace.
///
/// It does nothing, and takes no lock, until the server *refuses* an attempt: `when` gives
/// [`Verdict::After`](crate::Verdict::After), as [`transient`](crate::transient) does for a 429.
/// From then on all attempts, first ones too, wait their turn in order, and a hint pauses them
/// all. It opens again when nobody is waiting and nothing was refused for two minutes.
///
/// ```
/// use retry_core::{Throttle, retry, transient};
///
/// // A `static`, or a field: a `const` would forget the pace at each use.
/// static API: Throttle = Throttle::new();
///
/// #[retry(tries = 6, base_ms = 500, when = transient, throttle = &API)]
/// async fn fetch(page: u32) -> std::io::Result<String> {
///     Ok(format!("page {page}"))
/// }
/// ```
pub struct Throttle {
    /// Whether the rate is finite. Written under the lock, and read without it.
    is_pacing: AtomicBool,
    locked: Mutex<Locked>,
}

struct Locked {
    gate: Gate,
    stopwatch: Stopwatch,
}

impl Throttle {
    /// An open throttle, which knows nothing of the server yet.
    #[must_use]
    pub const fn new() -> Self {
        Self::with_ceiling(f64::INFINITY)
    }

    /// Spaces attempts at no more than `per_second` from the start, which avoids the first wave of
    /// refusals. A refusal still slows it down.
    ///
    /// Zero, a negative number, NaN and infinity set no ceiling.
    #[must_use]
    pub const fn at_most(self, per_second: f64) -> Self {
        // A `const fn` cannot drop it. Unless calls have waited in it, it owns no memory.
        core::mem::forget(self);
        Self::with_ceiling(if per_second > 0.0 { per_second } else { f64::INFINITY })
    }

    const fn with_ceiling(ceiling: f64) -> Self {
        let stopwatch = Stopwatch { last: None, elapsed: 0 };
        let locked = Mutex::new(Locked { gate: Gate::new(Pace::new(ceiling)), stopwatch });
        Self { is_pacing: AtomicBool::new(ceiling.is_finite()), locked }
    }

    #[inline]
    pub(crate) fn is_pacing(&self) -> bool {
        self.is_pacing.load(Relaxed)
    }

    /// The call joins the line when the place is first polled. `None` is unlimited tries.
    pub(crate) fn queue(&self, tries: Option<u32>) -> Place<'_> {
        Place { throttle: self, claim: Claim { ticket: None, tries } }
    }

    /// The server took the attempt, whatever it made of it.
    #[inline]
    pub(crate) fn answered(&self, pass: &Pass) {
        if self.is_pacing() {
            self.answered_while_pacing(*pass);
        }
    }

    #[cold]
    fn answered_while_pacing(&self, pass: Pass) {
        self.update(|gate, _, _| gate.pace.answered(pass));
    }

    /// A `hint` of zero is none.
    pub(crate) fn refused(&self, pass: Pass, hint: Nanos) {
        self.update(|gate, now, later| gate.refused(pass, hint, now, later));
    }

    fn update<T>(&self, change: impl FnOnce(&mut Gate, Nanos, &mut Deferred) -> T) -> T {
        let mut later = Deferred::default();
        let mut locked = self.lock();
        let now = locked.stopwatch.read();
        let before = State::of(&locked.gate.pace);
        let result = change(&mut locked.gate, now, &mut later);
        let after = State::of(&locked.gate.pace);
        if after != before {
            self.is_pacing.store(locked.gate.pace.rate().is_finite(), Relaxed);
        }
        drop(locked);
        later.to_wake.into_iter().for_each(Waker::wake);
        #[cfg(feature = "tracing")]
        if after != before {
            after.log();
        }
        result
    }

    fn lock(&self) -> MutexGuard<'_, Locked> {
        self.locked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Throttle {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Throttle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rate, waiting) = {
            let gate = &self.lock().gate;
            (gate.pace.rate(), gate.line.len())
        };
        f.debug_struct("Throttle")
            .field("per_second", &rate)
            .field("waiting", &waiting)
            .finish_non_exhaustive()
    }
}

/// A call's place in the line, which it leaves when this is dropped.
pub(crate) struct Place<'a> {
    throttle: &'a Throttle,
    claim: Claim,
}

impl Place<'_> {
    pub(crate) fn poll(&mut self, waker: &Waker) -> Turn {
        self.throttle.update(|gate, now, later| gate.poll(&mut self.claim, waker, now, later))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        if self.claim.ticket.is_some() {
            self.throttle.update(|gate, now, later| gate.leave(&mut self.claim, now, later));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Only a ceiling, if there is one, holds calls back.
    Open,
    Pacing,
    QuotaSpent,
}

impl State {
    fn of(pace: &Pace) -> Self {
        match (pace.is_learning(), pace.spent_tries()) {
            (false, _) => Self::Open,
            (true, 0) => Self::Pacing,
            (true, _) => Self::QuotaSpent,
        }
    }

    #[cfg(feature = "tracing")]
    fn log(self) {
        match self {
            Self::Open => tracing::info!(target: "retry_core", "throttle opened"),
            Self::Pacing => tracing::info!(target: "retry_core", "throttle is pacing"),
            Self::QuotaSpent => {
                tracing::warn!(target: "retry_core", "throttle found the quota spent")
            }
        }
    }
}

/// Time that never goes back, though a `static` may meet the paused clocks of many runtimes.
struct Stopwatch {
    last: Option<HostInstant>,
    elapsed: Nanos,
}

impl Stopwatch {
    fn read(&mut self) -> Nanos {
        let now = HostInstant::now();
        let last = self.last.replace(now).unwrap_or(now);
        self.elapsed = self.elapsed.saturating_add(nanos(now.saturating_duration_since(last)));
        self.elapsed
    }
}
