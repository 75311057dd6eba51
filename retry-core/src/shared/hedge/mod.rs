//! Decides when a slow attempt gets a duplicate.

mod percentile;

use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::time::Duration;

use self::percentile::{Percentile, Round};
use super::budget::Budget;
use crate::time::HostInstant;

/// The most duplicates that can be saved up.
const BURST: u32 = 20;
/// A shortage is over when this many are saved again, so that one shortage is one event.
const RECOVERED: u32 = BURST / 2;
/// The part of its share that the delay aims to use. The rest keeps the bucket from running dry.
const AIM: f32 = 0.85;

/// Races a second attempt against a slow one, to cut the tail of the reply times.
///
/// **Use it only where two attempts may run at once**, as reads may. The first success wins, and
/// the other attempt is dropped. A failure drops nothing: if both fail, that is one failure, with
/// the original's error and the longer hint. A duplicate uses no try, and is not sent while a
/// `throttle` is pacing or a `breaker` is open.
///
/// Give each kind of request its own, as it learns one delay.
///
/// ```
/// use retry_core::{Hedge, retry};
///
/// // At most 2 % more requests.
/// static READS: Hedge = Hedge::new(0.02);
///
/// #[retry(hedge = &READS)]
/// async fn read(key: &str) -> std::io::Result<String> {
///     Ok(key.into())
/// }
/// ```
pub struct Hedge {
    share: f32,
    fixed_delay: Option<Duration>,
    /// Each original earns `share` of a duplicate.
    duplicates: Budget,
    learnt_delay: Percentile,
    is_short: AtomicBool,
}

/// When an original attempt began, for a hedge that learns.
#[derive(Clone, Copy)]
pub(crate) struct Start(HostInstant, Round);

impl Hedge {
    /// A hedge that adds at most `share` to the load: 0.05 is 5 % more requests. It learns the
    /// delay at which nearly that share of attempts is still running, and sends no duplicate
    /// until 16 have ended. Up to 20 duplicates that it did not need are saved for later.
    ///
    /// Above 1 counts as 1. Zero, a negative share or NaN sends no duplicate.
    #[must_use]
    pub const fn new(share: f64) -> Self {
        let share = share.max(0.0).min(1.0);
        Self {
            share: share as f32,
            fixed_delay: None,
            duplicates: Budget::nearly_holding_one(share, BURST),
            learnt_delay: Percentile::new(share as f32 * AIM),
            is_short: AtomicBool::new(false),
        }
    }

    /// Sends the duplicate after this long, and learns nothing. The share still holds.
    #[must_use]
    pub const fn after(mut self, delay: Duration) -> Self {
        self.fixed_delay = Some(delay);
        self
    }

    /// Notes an original attempt.
    pub(crate) fn original(&self) -> Option<Start> {
        self.duplicates.earn();
        if self.is_short.load(Relaxed) && self.duplicates.available() >= RECOVERED {
            self.note_shortage(false);
        }
        self.fixed_delay.is_none().then(|| Start(HostInstant::now(), self.learnt_delay.round()))
    }

    /// The time after which an original may get a duplicate.
    pub(crate) fn delay(&self) -> Option<Duration> {
        self.fixed_delay.or_else(|| self.learnt_delay.get()).filter(|_| self.share > 0.0)
    }

    /// Whether the share allows a duplicate now.
    pub(crate) fn duplicate(&self) -> bool {
        let goes = self.duplicates.take();
        if !goes {
            self.note_shortage(true);
        }
        goes
    }

    /// Learns from a race that has ended. Failures count too: slow ones draw duplicates as well.
    pub(crate) fn ended(&self, Start(time, round): Start) {
        self.learnt_delay.record(round, time.elapsed());
    }

    #[cold]
    fn note_shortage(&self, is_short: bool) {
        if self.is_short.swap(is_short, Relaxed) != is_short {
            #[cfg(feature = "tracing")]
            match is_short {
                true => tracing::info!(target: "retry_core", "hedge has used up its share"),
                false => tracing::info!(target: "retry_core", "hedge is within its share again"),
            }
        }
    }
}

impl fmt::Debug for Hedge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hedge")
            .field("share", &self.share)
            .field("after", &self.delay())
            .finish_non_exhaustive()
    }
}
