//! `share_tries` around a future.

use core::pin::Pin;
use core::task::{Context, Poll};

use crate::engine::nesting::SharedTries;

#[inline]
pub fn sharing<F: Future>(tries: SharedTries<'_>, future: F) -> Sharing<'_, F> {
    Sharing { tries, future }
}

pin_project_lite::pin_project! {
    pub struct Sharing<'a, F> {
        tries: SharedTries<'a>,
        #[pin]
        future: F,
    }
}

impl<F: Future> Future for Sharing<'_, F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        this.tries.call(|| this.future.poll(cx))
    }
}
