//! The wait between two attempts of an async call.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::nanos::Nanos;

/// How timers of type `T` are set and read without their clock at hand.
pub trait Timers<T> {
    fn set(wait: Duration) -> T;

    /// Spares a poll, if it can tell.
    fn is_over(_: &T) -> bool {
        false
    }
}

pin_project_lite::pin_project! {
    /// A zero wait sets no timer, which would round it up, but yields to other tasks once.
    #[project = Projected]
    pub enum Sleep<T, K> {
        // Setting the timer in `poll` keeps that code out of the retried function.
        Unset { wait: Nanos, timers: PhantomData<K> },
        Yielded,
        Set { #[pin] timer: T },
    }

    // Makes the drop too long to be inlined into that of the retried function, where it would cost
    // every finished call a dozen instructions.
    impl<T, K> PinnedDrop for Sleep<T, K> {
        #[inline(never)]
        fn drop(this: Pin<&mut Self>) {
            core::hint::black_box(this);
        }
    }
}

// All of it is out of line, so that the retried function saves fewer registers on success.
impl<T: Future, K: Timers<T>> Sleep<T, K> {
    #[inline]
    pub(super) fn unset(wait: Nanos) -> Self {
        Self::Unset { wait, timers: PhantomData }
    }

    #[inline(never)]
    fn start(mut self: Pin<&mut Self>, wait: Nanos, cx: &mut Context<'_>) -> Poll<()> {
        if wait == 0 {
            self.set(Self::Yielded);
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        self.set(Self::Set { timer: K::set(Duration::from_nanos(wait)) });
        let Projected::Set { timer } = self.project() else { unreachable!("it was just set") };
        timer.poll(cx).map(drop)
    }

    #[inline(never)]
    fn resume(timer: Pin<&mut T>, cx: &mut Context<'_>) -> Poll<()> {
        if K::is_over(&timer) { Poll::Ready(()) } else { timer.poll(cx).map(drop) }
    }
}

impl<T: Future, K: Timers<T>> Future for Sleep<T, K> {
    type Output = ();

    #[inline(never)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match self.as_mut().project() {
            Projected::Unset { wait: &mut wait, .. } => self.start(wait, cx),
            Projected::Set { timer } => Self::resume(timer, cx),
            Projected::Yielded => Poll::Ready(()),
        }
    }
}
