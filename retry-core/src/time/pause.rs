//! A wait on a timer that is set as soon as it is asked for a sleep.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use crate::time::nanos::Nanos;

pin_project_lite::pin_project! {
    #[project = Projected]
    pub enum Pause<S> {
        Yield,
        Yielded,
        Sleep { #[pin] sleep: S },
    }
}

impl<S> Pause<S> {
    #[inline]
    pub(super) fn new(wait: Nanos, sleep: impl FnOnce(Duration) -> S) -> Self {
        if wait == 0 {
            Self::Yield
        } else {
            Self::Sleep { sleep: sleep(Duration::from_nanos(wait)) }
        }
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
