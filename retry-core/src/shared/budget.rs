//! A token bucket that bounds retries across calls.

use core::fmt;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The parts that make one token. It has many divisors, so that decimal ratios and simple
/// fractions are whole numbers of parts.
#[cfg(target_pointer_width = "64")]
const TOKEN: usize = 3_603_600_000;
#[cfg(not(target_pointer_width = "64"))]
const TOKEN: usize = 30_000;

/// A limit on retries, shared between calls, so that an outage does not multiply the load.
///
/// A retry takes one token and a success earns a fraction of one. First attempts always go. With
/// no whole token left, a call gives up with [`Reason::OverBudget`](crate::Reason::OverBudget).
/// It takes no lock, and a success on a full budget only reads.
///
/// ```
/// use retry_core::{Budget, retry};
///
/// static BUDGET: Budget = Budget::new(0.1, 20);
///
/// #[retry(tries = 4, budget = &BUDGET)]
/// async fn fetch() -> std::io::Result<()> {
///     Ok(())
/// }
/// ```
pub struct Budget {
    parts: AtomicUsize,
    capacity: usize,
    earned_by_success: usize,
}

impl Budget {
    /// A full budget of `capacity` retries, in which each success earns `ratio` of a retry.
    ///
    /// A negative or NaN ratio earns nothing. A ratio of up to five decimals is exact, and a finer
    /// one is rounded up by less than a billionth. On 32-bit targets that is four decimals and
    /// 1/30,000, and the capacity is at most 143,165.
    #[must_use]
    pub const fn new(ratio: f64, capacity: u32) -> Self {
        let capacity = (capacity as usize).saturating_mul(TOKEN);
        Self {
            parts: AtomicUsize::new(capacity),
            capacity,
            // Rounds up, except for the float's own error.
            earned_by_success: (ratio * TOKEN as f64 + 0.999) as usize,
        }
    }

    crate::time::with_host! {
        /// What it gives out is then never more than the earnings, rounded up.
        pub(super) const fn nearly_holding_one(ratio: f64, capacity: u32) -> Self {
            Self { parts: AtomicUsize::new(TOKEN - 1), ..Self::new(ratio, capacity) }
        }
    }

    /// The whole retries that the budget holds now.
    #[must_use]
    pub fn available(&self) -> u32 {
        (self.parts.load(Relaxed) / TOKEN) as u32
    }

    pub(crate) fn take(&self) -> bool {
        self.parts.fetch_update(Relaxed, Relaxed, |parts| parts.checked_sub(TOKEN)).is_ok()
    }

    /// Returns the token of a retry that was granted and then called off.
    pub(crate) fn refund(&self) {
        self.add(TOKEN);
    }

    #[inline]
    pub(crate) fn earn(&self) {
        self.add(self.earned_by_success);
    }

    #[inline]
    fn add(&self, more: usize) {
        // An `Err` says that the budget was full, and nothing was written.
        let _ = self.parts.fetch_update(Relaxed, Relaxed, |parts| {
            (parts != self.capacity).then(|| parts.saturating_add(more).min(self.capacity))
        });
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("available", &self.available())
            .field("capacity", &(self.capacity / TOKEN))
            .finish_non_exhaustive()
    }
}
