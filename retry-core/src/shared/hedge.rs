//! Decides when a slow attempt gets a duplicate.

use core::fmt;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use core::time::Duration;

use super::budget::Budget;

/// The most duplicates that can be saved up.
const BURST: u32 = 20;
/// The part of its share that the delay aims to use. The rest keeps the bucket from running dry.
const AIM: f32 = 0.85;
/// How far one reply moves each estimate.
const MEDIAN_STEP: f32 = 0.03;
const RATIO_STEP: f32 = 0.05;
/// Keeps the median, in seconds, from sticking at zero.
const SHORTEST_REPLY: f32 = 1e-6;

/// Races a second attempt against a slow one, to cut the tail of the reply times.
///
/// **Use it only where two attempts may run at once**, as reads may. The first success wins, and
/// the other attempt is dropped. A failure drops nothing: if both fail, that is one failure, with
/// the original's error and the longer hint. A duplicate uses no try, and is not sent while a
/// `throttle` is pacing or a `breaker` is open.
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
    /// The learnt delay is the product of these. The median follows a change within dozens of
    /// replies, where the rare slow ones alone would take thousands.
    median: Estimate,
    ratio: Estimate,
    last_was_slow: AtomicBool,
}

impl Hedge {
    /// A hedge that adds at most `share` to the load: 0.05 is 5 % more requests. It learns the
    /// delay at which nearly that share of attempts is still running.
    ///
    /// Above 1 counts as 1. Zero, a negative share or NaN sends no duplicate.
    #[must_use]
    pub const fn new(share: f64) -> Self {
        let share = share.max(0.0).min(1.0);
        Self {
            share: share as f32,
            fixed_delay: None,
            duplicates: Budget::nearly_holding_one(share, BURST),
            median: Estimate::new(0.0),
            ratio: Estimate::new(2.0),
            last_was_slow: AtomicBool::new(false),
        }
    }

    /// Sends the duplicate after this long, and learns nothing. The share still holds.
    #[must_use]
    pub const fn after(mut self, delay: Duration) -> Self {
        self.fixed_delay = Some(delay);
        self
    }

    /// Notes an original attempt, and gives the time after which it may get a duplicate.
    pub(crate) fn original(&self) -> Option<Duration> {
        self.duplicates.earn();
        self.delay()
    }

    /// Whether the share allows a duplicate now.
    pub(crate) fn duplicate(&self) -> bool {
        self.duplicates.take()
    }

    /// Learns from a success that came `took` after its original began.
    pub(crate) fn answered(&self, took: Duration) {
        let took = took.as_secs_f32().max(SHORTEST_REPLY);
        let (median, ratio) = (self.median.get(), self.ratio.get());
        if median == 0.0 {
            return self.median.set(took);
        }
        let step = 1.0 + MEDIAN_STEP;
        self.median.set(if took > median { median * step } else { median / step });

        // These steps cancel out when the aimed share of replies is slow.
        let (is_slow, aim) = (took > median * ratio, self.share * AIM);
        let step = RATIO_STEP * if is_slow { 1.0 - aim } else { -aim };
        // A run of slow replies is a change of the median, not of the tail.
        if !(self.last_was_slow.swap(is_slow, Relaxed) && is_slow) {
            self.ratio.set(ratio * (1.0 + step));
        }
    }

    fn delay(&self) -> Option<Duration> {
        self.fixed_delay.or_else(|| {
            let learnt = Duration::try_from_secs_f32(self.median.get() * self.ratio.get());
            learnt.ok().filter(|delay| !delay.is_zero())
        })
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

/// A number that threads nudge without a lock. A lost update loses one nudge.
struct Estimate(AtomicU32);

impl Estimate {
    const fn new(value: f32) -> Self {
        Self(AtomicU32::new(value.to_bits()))
    }

    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}
