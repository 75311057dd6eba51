//! Time from a JavaScript host.

use core::time::Duration;

use gloo_timers::future::TimeoutFuture;
use web_time::Instant;

use super::clock::AsyncClock;
use super::host::Host;
use super::nanos::Nanos;
use super::sleep::{Sleep, Timers};

pub type HostInstant = Instant;

/// `setTimeout` takes whole milliseconds, and fires at once if they overflow an `i32`.
fn timeout_ms(wait: Duration) -> Option<u32> {
    i32::try_from(wait.as_nanos().div_ceil(1_000_000)).ok().map(i32::unsigned_abs)
}

impl Timers<TimeoutFuture> for Host {
    fn set(wait: Duration) -> TimeoutFuture {
        TimeoutFuture::new(timeout_ms(wait).unwrap_or(i32::MAX.unsigned_abs()))
    }
}

impl AsyncClock for Host {
    type Sleep = Sleep<TimeoutFuture, Self>;
    type Alarm = TimeoutFuture;

    fn sleep(self, wait: Nanos) -> Self::Sleep {
        Sleep::unset(wait)
    }

    fn alarm(self, from: Instant, limit: Duration) -> Option<TimeoutFuture> {
        timeout_ms(limit.saturating_sub(from.elapsed())).map(TimeoutFuture::new)
    }
}
