//! `timeout` and `deadline`: drops a future that runs too long.

use core::ops::Sub;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::call::{Call, History};
use crate::clock::AsyncClock;

/// Which limit dropped the future.
#[derive(Clone, Copy, PartialEq)]
pub enum Rang {
    Timeout,
    Deadline,
}

/// One timer, for whichever limit comes first.
pub struct Alarm<S>(Option<S>, Rang);

impl<S> Alarm<S> {
    #[inline]
    pub fn timeout<C: AsyncClock<Alarm = S>>(clock: C, timeout: Option<Duration>) -> Self {
        let timeout = timeout.filter(|timeout| !timeout.is_zero());
        Self(timeout.and_then(|timeout| clock.alarm(clock.now(), timeout)), Rang::Timeout)
    }

    #[inline]
    pub fn limit<F>(self, future: F) -> Limited<F, S> {
        Limited { future, alarm: self.0, rang: self.1 }
    }
}

impl<I: Copy + Sub<Output = Duration>> Call<History<I>> {
    /// When the attempt began, and how much of the deadline was left then.
    #[inline]
    pub(super) fn deadline_left(&self, deadline: Option<Duration>) -> Option<(I, Duration)> {
        let left = deadline?.saturating_sub(Duration::from_nanos(self.memory.earlier));
        Some((self.memory.began?, left))
    }

    #[inline]
    pub fn alarm<C: AsyncClock<Instant = I>>(
        &self,
        clock: C,
        deadline: Option<Duration>,
        timeout: Option<Duration>,
    ) -> Alarm<C::Alarm> {
        match self.deadline_left(deadline) {
            Some((began, left))
                if timeout.is_none_or(|timeout| timeout.is_zero() || left <= timeout) =>
            {
                Alarm(clock.alarm(began, left), Rang::Deadline)
            }
            _ => Alarm::timeout(clock, timeout),
        }
    }
}

pin_project_lite::pin_project! {
    pub struct Limited<F, S> {
        #[pin]
        future: F,
        #[pin]
        alarm: Option<S>,
        rang: Rang,
    }
}

impl<F: Future, S: Future> Future for Limited<F, S> {
    type Output = Result<F::Output, Rang>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.project();
        // The future goes first, so that a result that is there is not thrown away.
        if let Poll::Ready(output) = this.future.poll(cx) {
            return Poll::Ready(Ok(output));
        }
        match this.alarm.as_pin_mut() {
            Some(alarm) => alarm.poll(cx).map(|_| Err(*this.rang)),
            None => Poll::Pending,
        }
    }
}
