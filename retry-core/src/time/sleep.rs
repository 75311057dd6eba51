//! The wait between two attempts of an async call.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use core::pin::Pin;
use core::task::{Context, Poll};

pin_project_lite::pin_project! {
    /// A zero wait sets no timer, which would round it up, but yields to other tasks once.
    #[project = Projected]
    pub enum Sleep<T> {
        Yield,
        Yielded,
        On { #[pin] timer: T },
    }
}

impl<T: Future> Future for Sleep<T> {
    type Output = ();

    // Out of line, so that the retried function saves fewer registers on success.
    #[inline(never)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match self.as_mut().project() {
            Projected::On { timer } => timer.poll(cx).map(drop),
            Projected::Yielded => Poll::Ready(()),
            Projected::Yield => {
                self.set(Self::Yielded);
                cx.waker().wake_by_ref();
                Poll::Pending
            }
        }
    }
}
