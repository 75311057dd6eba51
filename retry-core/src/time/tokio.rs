//! The default timer.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use ::tokio::task::coop::{Unconstrained, unconstrained};
use ::tokio::time::{Instant, Sleep, sleep, sleep_until};

use crate::time::nanos::Nanos;
use crate::time::{AsyncClock, Clock};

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
        crate::time::random::draw(most)
    }
}

impl AsyncClock for DefaultTimer {
    type Sleep = Nap;
    // An attempt that uses up the task's cooperative budget would keep a plain sleep pending.
    type Alarm = Unconstrained<Nap>;

    #[inline]
    fn sleep(self, wait: Nanos) -> Nap {
        Nap::After { wait }
    }

    #[inline]
    fn alarm(self, from: Instant, limit: Duration) -> Option<Self::Alarm> {
        Some(unconstrained(Nap::At { end: from.checked_add(limit)? }))
    }

    #[inline]
    fn to_host(self, from: Instant, limit: Duration) -> (Instant, Duration) {
        (from, limit)
    }
}

pin_project_lite::pin_project! {
    /// Makes its `Sleep` when first polled. The retried function then has no code for that, and an
    /// attempt that is ready at once needs none.
    #[project = Projected]
    pub enum Nap {
        After { wait: Nanos },
        At { end: Instant },
        Yielded,
        Set { #[pin] sleep: Sleep },
    }
}

impl Nap {
    /// The start of a wait is apart from the rarer states, which would cost it a larger frame.
    #[inline(never)]
    fn poll_timer(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let sleep = match *self {
            Self::After { wait: wait @ 1.. } => sleep(Duration::from_nanos(wait)),
            _ => return self.poll_otherwise(cx),
        };
        self.start(sleep, cx)
    }

    #[inline(never)]
    fn poll_otherwise(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match self.as_mut().project() {
            // Only a zero wait gets here. Wrapping this in `Pause` would add a tag to every poll.
            Projected::After { .. } => {
                self.set(Self::Yielded);
                cx.waker().wake_by_ref();
                Poll::Pending
            }
            Projected::Yielded => Poll::Ready(()),
            Projected::At { end: &mut end } => self.start(sleep_until(end), cx),
            Projected::Set { sleep } => sleep.poll(cx),
        }
    }

    #[inline(always)]
    fn start(mut self: Pin<&mut Self>, sleep: Sleep, cx: &mut Context<'_>) -> Poll<()> {
        self.set(Self::Set { sleep });
        let Projected::Set { sleep } = self.project() else { unreachable!("it was just set") };
        sleep.poll(cx)
    }
}

impl Future for Nap {
    type Output = ();

    // Out of line, so that the retried function saves one register fewer on success.
    #[inline(never)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match &*self {
            // Cheaper than a second poll.
            Self::Set { sleep } if sleep.is_elapsed() => Poll::Ready(()),
            _ => self.poll_timer(cx),
        }
    }
}
