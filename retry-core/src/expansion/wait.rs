//! The wait between two attempts.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use crate::clock::{AsyncClock, BlockingClock};
use crate::nanos::Nanos;

#[derive(Clone, Copy)]
pub struct Wait {
    pub(super) announced: Nanos,
    /// Zero if a test scope skips the wait.
    pub(super) slept: Nanos,
}

impl Wait {
    #[inline]
    pub fn sleep<C: AsyncClock>(self, clock: C) -> Pause<C::Sleep> {
        match self.slept {
            0 => Pause::Yield,
            wait => Pause::Sleep { sleep: clock.sleep(wait) },
        }
    }

    #[inline]
    pub fn block(self, clock: impl BlockingClock) {
        if self.slept != 0 {
            clock.block(Duration::from_nanos(self.slept));
        }
    }
}

pin_project_lite::pin_project! {
    /// A zero wait sets no timer, which would round it up, but still lets other tasks run.
    #[project = Projected]
    pub enum Pause<S> {
        Yield,
        Yielded,
        Sleep { #[pin] sleep: S },
    }
}

impl<S: Future> Future for Pause<S> {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match self.as_mut().project() {
            Projected::Sleep { sleep } => sleep.poll(cx).map(drop),
            Projected::Yielded => Poll::Ready(()),
            Projected::Yield => {
                self.set(Self::Yielded);
                cx.waker().wake_by_ref();
                Poll::Pending
            }
        }
    }
}
