//! `hedge`: an original attempt and its duplicate, side by side in one future.

use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll};

use crate::engine::{Gated, Limit, Terms, longer_hint};
use crate::info::Verdict;
use crate::shared::Shared;
use crate::time::AsyncClock;

pub enum Step<R> {
    /// An attempt is due: ask [`Race::admit`], and then [`Race::start`] it.
    Start,
    /// The attempt of this number has ended. If it failed, [`Race::settle`] it.
    Ended(u32, R),
}

/// A failure, its verdict, and the limit that dropped it.
type Judged<E> = (E, Verdict, Option<Limit>);

pin_project_lite::pin_project! {
    pub struct Race<F, A, E> {
        #[pin]
        original: Option<F>,
        #[pin]
        duplicate: Option<F>,
        #[pin]
        delay: Option<A>,
        // The original's number, once it has started. The duplicate has the next.
        number: Option<u32>,
        original_ended_last: bool,
        earlier_failure: Option<Judged<E>>,
    }
}

impl<F: Future, A: Future, E> Race<F, A, E> {
    #[inline]
    pub fn new<C: AsyncClock<Alarm = A>>(
        engine: &mut Gated<C::Instant>,
        shared: Shared<'_>,
        clock: C,
    ) -> Self {
        Self {
            original: None,
            duplicate: None,
            delay: engine.begin_race(shared).and_then(|delay| clock.alarm(clock.now(), delay)),
            number: None,
            original_ended_last: false,
            earlier_failure: None,
        }
    }

    #[inline]
    pub fn next(mut self: Pin<&mut Self>) -> impl Future<Output = Step<F::Output>> {
        poll_fn(move |cx| self.as_mut().poll_next(cx))
    }

    /// The number of the attempt that is due, if it may go.
    #[inline]
    pub fn admit<I>(&self, engine: &mut Gated<I>, shared: Shared<'_>) -> Option<u32> {
        (self.number.is_none() || engine.admit_duplicate(shared)).then(|| engine.attempt())
    }

    #[inline]
    pub fn start(self: Pin<&mut Self>, number: u32, attempt: F) {
        let mut this = self.project();
        match this.number {
            None => this.original.set(Some(attempt)),
            Some(_) => this.duplicate.set(Some(attempt)),
        }
        this.number.get_or_insert(number);
    }

    /// The race's one failure, once no attempt is left running.
    pub fn settle<I>(
        self: Pin<&mut Self>,
        engine: &Gated<I>,
        terms: &Terms<'_>,
        judged: Judged<E>,
    ) -> Option<Judged<E>> {
        let this = self.project();
        let is_running = this.original.is_some() || this.duplicate.is_some();
        // The outcome of the race may hide this answer, or come long after it.
        if let ((_, verdict, None), true) = (&judged, is_running || !*this.original_ended_last) {
            engine.note_answer(terms, *verdict);
        }
        if is_running {
            *this.earlier_failure = Some(judged);
            return None;
        }
        let ((failure, verdict, dropped_by), (_, duplicates, _)) = match this.earlier_failure.take()
        {
            None => return Some(judged),
            Some(earlier) if *this.original_ended_last => (judged, earlier),
            Some(earlier) => (earlier, judged),
        };
        Some((failure, longer_hint(verdict, duplicates), dropped_by))
    }

    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Step<F::Output>> {
        let this = self.project();
        let Some(number) = *this.number else { return Poll::Ready(Step::Start) };
        if let Some(output) = finish(this.original, cx) {
            *this.original_ended_last = true;
            return Poll::Ready(Step::Ended(number, output));
        }
        if let Some(output) = finish(this.duplicate, cx) {
            *this.original_ended_last = false;
            return Poll::Ready(Step::Ended(number.saturating_add(1), output));
        }
        finish(this.delay, cx).map_or(Poll::Pending, |_| Poll::Ready(Step::Start))
    }
}

impl<F: Future<Output = Result<R, Limit>>, R, A, E> Race<F, A, E> {
    /// The deadline drops both attempts, which is one failure.
    pub fn abandon(self: Pin<&mut Self>, limit: Limit) -> Step<F::Output> {
        let mut this = self.project();
        this.original.set(None);
        this.duplicate.set(None);
        *this.earlier_failure = None;
        Step::Ended(this.number.unwrap_or(1), Err(limit))
    }
}

/// Polls the future in `slot`, and empties the slot if it has ended.
#[inline]
fn finish<F: Future>(mut slot: Pin<&mut Option<F>>, cx: &mut Context<'_>) -> Option<F::Output> {
    let Poll::Ready(output) = slot.as_mut().as_pin_mut()?.poll(cx) else { return None };
    empty(slot);
    Some(output)
}

/// Apart, or a debug build keeps a `None` as large as the attempt on the stack while that runs.
#[inline]
fn empty<F>(mut slot: Pin<&mut Option<F>>) {
    slot.set(None);
}
