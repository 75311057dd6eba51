//! The default timer.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use tokio::task::coop::{Unconstrained, unconstrained};
use tokio::time::{self, Instant};

use super::clock::AsyncClock;
use super::host::Host;
use super::nanos::Nanos;
use super::sleep::{Sleep, Timers};

impl Timers<time::Sleep> for Host {
    #[inline]
    fn set(wait: Duration) -> time::Sleep {
        // No wait is over 584 years, which an `Instant` can add.
        time::sleep_until(Instant::now() + wait)
    }

    #[inline]
    fn is_over(timer: &time::Sleep) -> bool {
        timer.is_elapsed()
    }
}

impl AsyncClock for Host {
    type Sleep = Sleep<time::Sleep, Self>;
    // An attempt that uses up the task's cooperative budget would keep a plain sleep pending.
    type Alarm = Unconstrained<LazyAlarm>;

    #[inline]
    fn sleep(self, wait: Nanos) -> Self::Sleep {
        Sleep::unset(wait)
    }

    #[inline]
    fn alarm(self, from: Instant, limit: Duration) -> Option<Self::Alarm> {
        Some(unconstrained(LazyAlarm::Unset { end: from.checked_add(limit)? }))
    }
}

pin_project_lite::pin_project! {
    /// Sets its timer when first polled, so that an attempt that is ready at once needs none.
    #[project = Projected]
    pub enum LazyAlarm {
        Unset { end: Instant },
        Set { #[pin] timer: time::Sleep },
    }
}

impl Future for LazyAlarm {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        loop {
            match self.as_mut().project() {
                Projected::Unset { end: &mut end } => {
                    self.set(Self::Set { timer: time::sleep_until(end) });
                }
                Projected::Set { timer } => return timer.poll(cx),
            }
        }
    }
}
