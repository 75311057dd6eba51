//! The `cancel` key.

use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll};

use crate::engine::{Stop, Wait};
use crate::info::Reason;

pin_project_lite::pin_project! {
    pub struct Cancel<F> {
        // `None` once it was ready, as a finished future must not be polled again.
        #[pin]
        signal: Option<F>,
    }
}

/// A [`Cancel`], or `()` for a call that has none.
pub trait Signal {
    fn has_come(&mut self, cx: &mut Context<'_>) -> bool;
}

impl Signal for () {
    fn has_come(&mut self, _: &mut Context<'_>) -> bool {
        false
    }
}

impl<F: Future> Signal for Pin<&mut Cancel<F>> {
    #[inline]
    fn has_come(&mut self, cx: &mut Context<'_>) -> bool {
        let mut signal = self.as_mut().project().signal;
        let ready = signal.as_mut().as_pin_mut().is_none_or(|signal| signal.poll(cx).is_ready());
        if ready {
            signal.set(None);
        }
        ready
    }
}

impl<F: Future> Cancel<F> {
    #[inline]
    pub fn new(signal: impl IntoFuture<IntoFuture = F>) -> Self {
        Self { signal: Some(signal.into_future()) }
    }

    /// Whether the signal has come. Never pending.
    #[inline]
    pub fn check(mut self: Pin<&mut Self>) -> impl Future<Output = bool> {
        poll_fn(move |cx| Poll::Ready(self.has_come(cx)))
    }

    /// Awaits `sleep`, unless the signal calls its `wait` off.
    #[inline]
    pub fn during<S>(self: Pin<&mut Self>, wait: Wait, sleep: S) -> During<'_, F, S> {
        During { cancel: self, stop: wait.call_off(Reason::Cancelled), sleep }
    }
}

pin_project_lite::pin_project! {
    pub struct During<'a, F, S> {
        cancel: Pin<&'a mut Cancel<F>>,
        stop: Stop,
        #[pin]
        sleep: S,
    }
}

impl<F: Future, S: Future<Output = ()>> Future for During<'_, F, S> {
    type Output = Result<(), Stop>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.project();
        if this.cancel.has_come(cx) {
            Poll::Ready(Err(*this.stop))
        } else {
            this.sleep.poll(cx).map(Ok)
        }
    }
}
