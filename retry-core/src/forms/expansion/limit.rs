//! `timeout` and `deadline`: drops a future that runs too long.

use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use crate::engine::{Engine, Limit, Terms};
use crate::time::AsyncClock;
use crate::time::nanos::{NEVER, Nanos};

pin_project_lite::pin_project! {
    /// Gives its limit when that is reached.
    pub struct Alarm<A> {
        #[pin]
        timer: Option<A>,
        limit: Limit,
        set_for: Nanos,
    }
}

impl<A> Alarm<A> {
    /// For one attempt. A timeout of zero is none.
    #[inline]
    pub fn timeout(clock: impl AsyncClock<Alarm = A>, timeout: Nanos) -> Self {
        let timer = match timeout {
            0 | NEVER => None,
            _ => clock.alarm(clock.now(), Duration::from_nanos(timeout)),
        };
        Self { timer, limit: Limit::Timeout, set_for: timeout }
    }

    /// For a whole call, so that its attempts share one timer.
    #[inline]
    pub fn deadline() -> Self {
        Self { timer: None, limit: Limit::Deadline, set_for: NEVER }
    }

    /// Sets the timer, and again if a test scope has skipped a wait and so moved the deadline.
    #[inline]
    pub fn follow<C: AsyncClock<Alarm = A>>(
        self: Pin<&mut Self>,
        engine: &Engine<C::Instant>,
        terms: &Terms<'_>,
        clock: C,
    ) {
        let mut this = self.project();
        if let Some((from, after)) = engine.deadline(terms).filter(|due| due.1 != *this.set_for) {
            *this.set_for = after;
            this.timer.set(clock.alarm(from, Duration::from_nanos(after)));
        }
    }
}

impl<A: Future> Future for Alarm<A> {
    type Output = Limit;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Limit> {
        let this = self.project();
        this.timer.as_pin_mut().map_or(Poll::Pending, |timer| timer.poll(cx).map(|_| *this.limit))
    }
}

#[inline]
pub fn limited<A: Future<Output = Limit>, F: Future>(alarm: A, future: F) -> Limited<A, F> {
    Limited { future, alarm }
}

pin_project_lite::pin_project! {
    pub struct Limited<A, F> {
        #[pin]
        future: F,
        #[pin]
        alarm: A,
    }
}

impl<A: Future<Output = Limit>, F: Future> Future for Limited<A, F> {
    type Output = Result<F::Output, Limit>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.project();
        // The future goes first, so that a result that is there is not thrown away.
        match this.future.poll(cx) {
            Poll::Ready(output) => Poll::Ready(Ok(output)),
            Poll::Pending => this.alarm.poll(cx).map(Err),
        }
    }
}
