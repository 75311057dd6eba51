//! The default timer.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use ::tokio::task::coop::{Unconstrained, unconstrained};
use ::tokio::time::{Instant, Sleep, sleep, sleep_until};

use crate::clock::{AsyncClock, Clock};

pub type HostInstant = Instant;

#[derive(Clone, Copy, Debug)]
pub struct DefaultTimer;

impl Clock for DefaultTimer {
    type Instant = Instant;

    #[inline]
    fn now(self) -> Instant {
        Instant::now()
    }

    #[inline]
    fn draw(self, most: u64) -> u64 {
        crate::random::draw(most)
    }
}

impl AsyncClock for DefaultTimer {
    type Sleep = Nap;
    // An attempt that uses up the task's cooperative budget would keep a plain sleep pending.
    type Alarm = Unconstrained<Sleep>;

    #[inline]
    fn sleep(self, wait: Duration) -> Nap {
        Nap { sleep: sleep(wait) }
    }

    #[inline]
    fn alarm(self, now: Instant, limit: Duration) -> Option<Self::Alarm> {
        Some(unconstrained(sleep_until(now.checked_add(limit)?)))
    }

    #[inline]
    fn to_host(self, now: Instant) -> Instant {
        now
    }
}

pin_project_lite::pin_project! {
    /// A sleep that spares tokio's second poll, which costs more than asking if it is over.
    #[derive(Debug)]
    pub struct Nap {
        #[pin]
        sleep: Sleep,
    }
}

impl Future for Nap {
    type Output = ();

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if self.sleep.is_elapsed() { Poll::Ready(()) } else { self.project().sleep.poll(cx) }
    }
}
