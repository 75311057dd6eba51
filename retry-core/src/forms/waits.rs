//! A policy's waits as an iterator.

use core::time::Duration;

use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::engine::decide::{Facts, Progress, decide};
use crate::time::nanos::{NEVER, Nanos};
use crate::time::random::up_to;
use crate::{Policy, Verdict};

impl Policy {
    /// The waits of a call whose attempts all fail at once: one fewer than `tries`, or fewer if
    /// they would add up to more than `max_elapsed`. Each iterator draws its own jitter. Needs the
    /// `std` feature.
    ///
    /// ```
    /// use retry_core::{Jitter, Policy};
    ///
    /// let policy = Policy::new().tries(4).base_ms(3).jitter(Jitter::None);
    /// assert!(policy.waits().map(|wait| wait.as_millis()).eq([3, 6, 12]));
    /// ```
    #[cfg(feature = "std")]
    pub fn waits(self) -> impl Iterator<Item = Duration> + Clone {
        let seed = crate::engine::nesting::Surroundings::current().draw(u64::MAX);
        self.waits_seeded(seed.unwrap_or_else(|| crate::time::random::draw(u64::MAX)))
    }

    /// Like `waits`, with the jitter drawn from `seed`. Needs no `std`.
    pub fn waits_seeded(self, seed: u64) -> impl Iterator<Item = Duration> + Clone {
        let mut rng = SmallRng::seed_from_u64(seed);
        let mut progress = Progress::START;
        let mut elapsed: Nanos = 0;
        core::iter::from_fn(move || {
            let facts = Facts {
                verdict: Verdict::Retry,
                expired: false,
                cancelled: false,
                shared_tries_spent: false,
                attempt_ran: None,
                time_left: self.max_elapsed.checked_sub(elapsed),
            };
            let draw = |most| up_to(most, &mut rng);
            let wait = decide(&self, &mut progress, &facts, draw, || true).ok()?;
            // With no limit, the waits may add up to more than the type holds.
            elapsed += if self.max_elapsed == NEVER { 0 } else { wait };
            Some(Duration::from_nanos(wait))
        })
        .fuse()
    }
}
