//! The `cancel` key.

use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll};

pin_project_lite::pin_project! {
    pub struct Cancel<F> {
        // `None` once it was ready, as a finished future must not be polled again.
        #[pin]
        signal: Option<F>,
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
        poll_fn(move |cx| Poll::Ready(self.as_mut().has_come(cx)))
    }

    /// Whether the signal came before `pause` was over. If nothing has happened since `check`,
    /// the signal is not polled again at once.
    #[inline]
    pub fn interrupts<P>(
        self: Pin<&mut Self>,
        pause: P,
        just_checked: bool,
    ) -> Interrupts<'_, F, P> {
        Interrupts { cancel: self, just_checked, pause }
    }

    #[inline]
    fn has_come(self: Pin<&mut Self>, cx: &mut Context<'_>) -> bool {
        let mut signal = self.project().signal;
        let ready = signal.as_mut().as_pin_mut().is_none_or(|signal| signal.poll(cx).is_ready());
        if ready {
            signal.set(None);
        }
        ready
    }
}

pin_project_lite::pin_project! {
    pub struct Interrupts<'a, F, P> {
        cancel: Pin<&'a mut Cancel<F>>,
        just_checked: bool,
        #[pin]
        pause: P,
    }
}

impl<F: Future, P: Future> Future for Interrupts<'_, F, P> {
    type Output = bool;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<bool> {
        let this = self.project();
        if !core::mem::take(this.just_checked) && this.cancel.as_mut().has_come(cx) {
            Poll::Ready(true)
        } else {
            this.pause.poll(cx).map(|_| false)
        }
    }
}
