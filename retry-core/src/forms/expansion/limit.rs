//! `timeout` and `deadline`: drops a future that runs too long.

use core::ops::Sub;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::Call;
use super::memory::History;
use crate::time::AsyncClock;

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
        match timeout {
            Some(timeout) if !timeout.is_zero() => {
                Self(clock.alarm(clock.now(), timeout), Rang::Timeout)
            }
            _ => Self(None, Rang::Timeout),
        }
    }

    #[inline]
    pub fn limit<F>(self, future: F) -> Limited<F, S> {
        Limited { future, alarm: self.0, rang: self.1 }
    }
}

impl<I: Copy + Sub<Output = Duration>> Call<History<I>> {
    /// The deadline as an instant and the time from then.
    #[inline]
    pub(super) fn deadline(&self, deadline: Option<Duration>) -> Option<(I, Duration)> {
        let stopwatch = self.0.stopwatch.as_ref()?;
        Some((stopwatch.since, deadline?.saturating_sub(Duration::from_nanos(stopwatch.earlier))))
    }

    #[inline]
    pub fn alarm<C: AsyncClock<Instant = I>>(
        &self,
        clock: C,
        deadline: Option<Duration>,
        timeout: Option<Duration>,
    ) -> Alarm<C::Alarm> {
        let Some((from, limit)) = self.deadline(deadline) else {
            return Alarm::timeout(clock, timeout);
        };
        if let Some(timeout) = timeout.filter(|timeout| !timeout.is_zero()) {
            let now = clock.now();
            if timeout < limit.saturating_sub(now - from) {
                return Alarm(clock.alarm(now, timeout), Rang::Timeout);
            }
        }
        Alarm(clock.alarm(from, limit), Rang::Deadline)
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
