//! A timer that needs no particular executor.

use core::time::Duration;
use std::time::Instant;

use crate::time::Timer;

/// A [`Timer`] for any executor: smol, futures' `block_on`, or your own.
///
/// Its sleeps are those of `async-io`, which starts one thread to drive them.
///
/// ```
/// use retry_core::{AsyncIo, retry};
///
/// #[retry(timer = AsyncIo, base_ms = 3, attempt = n)]
/// async fn fetch() -> Option<u32> {
///     (n == 3).then_some(n)
/// }
///
/// assert_eq!(pollster::block_on(fetch()), Some(3));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AsyncIo;

#[diagnostic::do_not_recommend]
impl Timer for AsyncIo {
    type Instant = Instant;
    type Sleep = async_io::Timer;

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, wait: Duration) -> async_io::Timer {
        async_io::Timer::after(wait)
    }
}
