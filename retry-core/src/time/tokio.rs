//! The default timer.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use tokio::task::coop::{Unconstrained, unconstrained};
use tokio::time::{Instant, Sleep, sleep, sleep_until};

use super::clock::AsyncClock;
use super::host::Host;

impl AsyncClock for Host {
    type Timer = Sleep;
    // An attempt that uses up the task's cooperative budget would keep a plain sleep pending.
    type Alarm = Unconstrained<LazySleep>;

    #[inline]
    fn timer(self, wait: Duration) -> Sleep {
        sleep(wait)
    }

    #[inline]
    fn alarm(self, from: Instant, limit: Duration) -> Option<Self::Alarm> {
        Some(unconstrained(LazySleep::Until { end: from.checked_add(limit)? }))
    }
}

pin_project_lite::pin_project! {
    /// Makes its `Sleep` when first polled, so that an attempt that is ready at once needs none.
    #[project = Projected]
    pub enum LazySleep {
        Until { end: Instant },
        Set { #[pin] sleep: Sleep },
    }
}

impl Future for LazySleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        loop {
            match self.as_mut().project() {
                Projected::Until { end: &mut end } => {
                    self.set(Self::Set { sleep: sleep_until(end) });
                }
                Projected::Set { sleep } => return sleep.poll(cx),
            }
        }
    }
}
