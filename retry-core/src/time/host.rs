//! The default clock.

use super::clock::Clock;
use super::{HostInstant, random};

/// Tokio's clock with that feature, and else the system's or the JavaScript host's.
#[derive(Clone, Copy, Debug)]
pub struct Host;

impl Clock for Host {
    type Instant = HostInstant;

    #[inline]
    fn now(self) -> HostInstant {
        HostInstant::now()
    }

    #[inline]
    fn draw(self, most: u64) -> u64 {
        random::draw(most)
    }
}
