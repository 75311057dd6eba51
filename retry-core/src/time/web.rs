//! Time and entropy from a JavaScript host.

use core::time::Duration;

use gloo_timers::future::TimeoutFuture;
use web_time::Instant;

use super::pause::Pause;
use super::{AsyncClock, Clock};
use crate::time::nanos::Nanos;

pub(crate) use pollster::block_on;

pub type HostInstant = Instant;

pub(crate) fn entropy() -> u64 {
    js_sys::Math::random().to_bits()
}

#[derive(Clone, Copy, Debug)]
pub struct DefaultTimer;

impl Clock for DefaultTimer {
    type Instant = Instant;

    fn now(self) -> Instant {
        Instant::now()
    }

    fn draw(self, most: u64) -> u64 {
        crate::time::random::draw(most)
    }
}

/// `setTimeout` takes whole milliseconds, and fires at once if they overflow an `i32`.
fn timeout_ms(wait: Duration) -> Option<u32> {
    i32::try_from(wait.as_nanos().div_ceil(1_000_000)).ok().map(i32::unsigned_abs)
}

impl AsyncClock for DefaultTimer {
    type Sleep = Pause<TimeoutFuture>;
    type Alarm = TimeoutFuture;

    fn sleep(self, wait: Nanos) -> Self::Sleep {
        Pause::new(wait, |wait| {
            TimeoutFuture::new(timeout_ms(wait).unwrap_or(i32::MAX.unsigned_abs()))
        })
    }

    fn alarm(self, from: Instant, limit: Duration) -> Option<TimeoutFuture> {
        timeout_ms(self.left(from, limit)).map(TimeoutFuture::new)
    }

    fn to_host(self, from: Instant, limit: Duration) -> (Instant, Duration) {
        (from, limit)
    }
}
