//! Without `std` there is only the user's timer.

use core::task::{Context, Waker};

/// No clock is shared between nested functions.
#[derive(Clone, Copy, Debug)]
pub struct HostInstant;

impl HostInstant {
    pub(crate) fn now() -> Self {
        Self
    }
}

/// Spins, as there is no thread to park.
pub(crate) fn block_on(future: impl Future) {
    let mut future = core::pin::pin!(future);
    while future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        core::hint::spin_loop();
    }
}
