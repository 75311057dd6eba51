//! The default timer.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use ::tokio::task::coop::{Unconstrained, unconstrained};
use ::tokio::time::{Instant, Sleep, sleep, sleep_until};

use crate::clock::{AsyncClock, Clock};
use crate::nanos::Nanos;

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
    fn sleep(self, wait: Nanos) -> Nap {
        Nap::Due { wait }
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
    /// Sets its timer when first polled, so that the retried function has no code for that.
    #[project = Projected]
    pub enum Nap {
        Due { wait: Nanos },
        Set { #[pin] sleep: Sleep },
    }
}

impl Nap {
    #[inline(never)]
    fn poll_timer(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if let Self::Due { wait } = *self {
            self.set(Self::Set { sleep: sleep(Duration::from_nanos(wait)) });
        }
        let Projected::Set { sleep } = self.project() else { unreachable!("it was just set") };
        sleep.poll(cx)
    }
}

impl Future for Nap {
    type Output = ();

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match &*self {
            // Cheaper than a second poll.
            Self::Set { sleep } if sleep.is_elapsed() => Poll::Ready(()),
            _ => self.poll_timer(cx),
        }
    }
}
