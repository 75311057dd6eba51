//! A policy's waits as an iterator.

use core::fmt;
use core::iter::FusedIterator;
use core::time::Duration;

use super::decide::{Facts, Tally, decide};
use super::policy::Policy;
use crate::time::nanos::{NEVER, Nanos};
use crate::time::random::Random;

/// The waits of a call whose attempts all fail at once. [`Policy::waits_seeded`] and `waits` make it.
#[derive(Clone)]
#[must_use]
pub struct Waits {
    policy: Policy,
    random: Random,
    tally: Tally,
    /// What is left of `max_elapsed`. `None` once the waits have ended.
    time_left: Option<Nanos>,
}

impl Policy {
    crate::time::with_host! {
        /// The waits of a call whose attempts all fail at once: one fewer than `tries`, or fewer
        /// if they would add up to more than `max_elapsed`. Each iterator draws its own jitter.
        /// Needs the `std` feature.
        ///
        /// ```
        /// use retry_core::{Jitter, Policy};
        ///
        /// let policy = Policy::new().tries(4).base_ms(3).jitter(Jitter::None);
        /// assert!(policy.waits().map(|wait| wait.as_millis()).eq([3, 6, 12]));
        /// ```
        #[cfg_attr(docsrs, doc(auto_cfg = false), doc(cfg(feature = "std")))]
        pub fn waits(self) -> Waits {
            use {super::scope, crate::time::random};
            self.waits_seeded(if scope::is_entered() { scope::draw } else { random::draw }(u64::MAX))
        }
    }

    /// Like `waits`, with the jitter drawn from `seed`, alike on every platform. Needs no `std`.
    pub fn waits_seeded(self, seed: u64) -> Waits {
        let (random, tally) = (Random::seeded(seed), Tally::default());
        Waits { policy: self, random, tally, time_left: Some(self.max_elapsed) }
    }
}

impl Iterator for Waits {
    type Item = Duration;

    fn next(&mut self) -> Option<Duration> {
        let left = self.time_left.take()?;
        let facts = Facts { time_left: Some(left), ..Facts::PLAIN };
        let draw = |most| self.random.up_to(most);
        let wait = decide(&self.policy, &mut self.tally, &facts, draw).ok()?;
        self.time_left = Some(if left == NEVER { NEVER } else { left - wait });
        Some(Duration::from_nanos(wait))
    }
}

impl FusedIterator for Waits {}

impl fmt::Debug for Waits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Waits").field("policy", &self.policy).finish_non_exhaustive()
    }
}
