//! `timeout` and `deadline`: drops a future that runs too long.

use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use crate::engine::{Engine, Limit, Terms};
use crate::time::AsyncClock;
use crate::time::nanos::{NEVER, Nanos};

pin_project_lite::pin_project! {
    /// Gives its limit when that is reached.
    pub struct Alarm<A, K> {
        #[pin]
        timer: Option<A>,
        kind: PhantomData<K>,
    }
}

pub struct Kind<const IS_DEADLINE: bool>;

impl<A> Alarm<A, Kind<false>> {
    /// For one attempt. A timeout of zero is none.
    #[inline]
    pub fn timeout(clock: impl AsyncClock<Alarm = A>, timeout: Nanos) -> Self {
        match timeout {
            0 | NEVER => Self { timer: None, kind: PhantomData },
            _ => Self {
                timer: clock.alarm(clock.now(), Duration::from_nanos(timeout)),
                kind: PhantomData,
            },
        }
    }
}

impl<A> Alarm<A, Kind<true>> {
    /// For a whole call, so that its attempts share one timer.
    #[inline]
    pub fn deadline() -> Self {
        Self { timer: None, kind: PhantomData }
    }

    /// Sets the timer, and again if a test scope has skipped a wait and so moved the deadline.
    #[inline]
    pub fn follow<C: AsyncClock<Alarm = A>>(
        self: Pin<&mut Self>,
        engine: &Engine<C::Instant>,
        terms: &Terms<'_>,
        clock: C,
    ) {
        let mut timer = self.project().timer;
        if timer.is_none() || engine.has_skipped_time() {
            let set = |(from, after)| clock.alarm(from, Duration::from_nanos(after));
            timer.set(engine.deadline(terms).and_then(set));
        }
    }
}

impl<A: Future, const IS_DEADLINE: bool> Future for Alarm<A, Kind<IS_DEADLINE>> {
    type Output = Limit;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Limit> {
        let limit = if IS_DEADLINE { Limit::Deadline } else { Limit::Timeout };
        let timer = self.project().timer.as_pin_mut();
        timer.map_or(Poll::Pending, |timer| timer.poll(cx).map(|_| limit))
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
