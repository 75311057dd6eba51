//! Streams that reopen where they broke: a watch, a subscription, a download.
//!
//! Needs the `stream` feature.

mod call;
mod idle;
mod source;

use core::any::type_name;
use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use core::time::Duration;

use futures_core::{FusedStream, Stream};

use self::call::Call;
use self::idle::Idle;
use self::source::{Event, Opener, Source};
use crate::engine::{Failure, Limit, Policy};
use crate::info::{TimedOut, Verdict};
use crate::time::{AsyncClock, Host};

/// The items of `open(cursor)`, which is called again from the latest cursor after each failure.
///
/// `advance` moves the cursor past an item as it is handed out. The stream yields an error only
/// when it gives up, and then ends. A clean end is the end. Nothing is opened before the first
/// poll, and dropping a pending `next()` loses nothing.
///
/// The tries, the backoff and `max_elapsed` start afresh at a failure if the cursor has moved since
/// the last opening. An item that leaves it alone, such as a greeting, earns nothing. Events bear
/// the name of the function in which `open` is written.
///
/// ```
/// use futures_core::Stream;
/// use retry_core::{Policy, stream, transient};
/// use std::{io, time::Duration};
///
/// struct Event {
///     id: u64,
/// }
/// # struct Events;
/// # impl Stream for Events {
/// #     type Item = io::Result<Event>;
/// #     fn poll_next(self: std::pin::Pin<&mut Self>, _: &mut std::task::Context<'_>) -> std::task::Poll<Option<Self::Item>> {
/// #         None.into()
/// #     }
/// # }
/// # async fn subscribe(from: u64) -> io::Result<Events> { Ok(Events) }
///
/// fn events() -> impl Stream<Item = io::Result<Event>> {
///     let open = |from| subscribe(from);
///     stream::resume(Policy::new().unlimited(), 0, open, |from, event| *from = event.id + 1)
///         .when(transient)
///         .idle_timeout(Duration::from_secs(30))
/// }
/// ```
pub fn resume<C, O, F, S, A, T, E>(
    policy: Policy,
    cursor: C,
    open: O,
    advance: A,
) -> Resume<C, O, F, S, A, E>
where
    C: Clone + PartialEq,
    O: FnMut(C) -> F,
    F: Future<Output = Result<S, E>>,
    S: Stream<Item = Result<T, E>>,
    A: FnMut(&mut C, &T),
{
    let call = Call::new(policy, type_name::<O>(), cursor);
    Resume {
        source: Source::Due,
        idle: None,
        call,
        open: Opener::new(open),
        advance,
        when: |_| true,
    }
}

pin_project_lite::pin_project! {
    /// The stream that [`resume`] returns. Pin it to call `next()`.
    #[must_use = "streams do nothing unless polled"]
    pub struct Resume<C, O, F, S, A, E, W = fn(&E) -> bool> {
        #[pin]
        source: Source<F, S>,
        #[pin]
        idle: Option<Idle<E>>,
        call: Call<C>,
        open: Opener<C, O, F, S, E>,
        advance: A,
        when: W,
    }
}

impl<C, O, F, S, A, E, W> Resume<C, O, F, S, A, E, W> {
    /// Reopens only after the errors for which `when` gives `true` or a [`Verdict`] to that effect.
    /// The default is every error.
    pub fn when<P, V>(self, when: P) -> Resume<C, O, F, S, A, E, P>
    where
        P: FnMut(&E) -> V,
        V: Into<Verdict>,
    {
        let Self { source, idle, call, open, advance, .. } = self;
        Resume { source, idle, call, open, advance, when }
    }

    /// Fails with `E::from(TimedOut)`, which `when` judges, if the opening or the next item takes
    /// longer than `limit`. Zero is no limit.
    ///
    /// The time runs from the first poll that finds nothing, so a slow reader uses none of it. If
    /// the reader has dropped its `next()` and is away when the time ends, it runs once more.
    pub fn idle_timeout(self, limit: Duration) -> Self
    where
        E: From<TimedOut>,
    {
        Self { idle: (!limit.is_zero()).then(|| Idle::new(limit)), ..self }
    }
}

impl<C, O, F, S, A, T, E, W, V> Stream for Resume<C, O, F, S, A, E, W>
where
    C: Clone + PartialEq,
    S: Stream<Item = Result<T, E>>,
    A: FnMut(&mut C, &T),
    W: FnMut(&E) -> V,
    V: Into<Verdict>,
{
    type Item = Result<T, E>;

    #[inline]
    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let mut this = self.project();
        loop {
            let event = this.source.as_mut().poll(cx, this.open, || this.call.admit());
            let idle = this.idle.as_mut().as_pin_mut();
            let (error, dropped_by) = match (event, idle) {
                (Poll::Pending, Some(idle)) if this.source.awaits_server() => {
                    (ready!(idle.poll_expired(cx)), Some(Limit::Timeout))
                }
                (Poll::Pending, _) => return Poll::Pending,
                (Poll::Ready(event), idle) => {
                    if let Some(idle) = idle {
                        idle.reset();
                    }
                    match event {
                        Event::Opened => continue,
                        Event::Item(item) => {
                            (this.advance)(&mut this.call.cursor, &item);
                            this.call.handed_out();
                            return Poll::Ready(Some(Ok(item)));
                        }
                        Event::Ended => {
                            this.call.succeeded();
                            return Poll::Ready(None);
                        }
                        Event::Failed(error) => (error, None),
                    }
                }
            };
            let verdict = (this.when)(&error).into();
            match this.call.failed(Failure::of(&error).verdict(verdict).dropped_by(dropped_by)) {
                Some(wait) => this.source.set(Source::Waiting { sleep: Host.sleep(wait) }),
                None => {
                    this.source.set(Source::Ended);
                    return Poll::Ready(Some(Err(error)));
                }
            }
        }
    }
}

impl<C, O, F, S, A, E, W> FusedStream for Resume<C, O, F, S, A, E, W>
where
    Self: Stream,
{
    fn is_terminated(&self) -> bool {
        matches!(self.source, Source::Ended)
    }
}

impl<C: fmt::Debug, O, F, S, A, E, W> fmt::Debug for Resume<C, O, F, S, A, E, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resume")
            .field("policy", &self.call.policy)
            .field("cursor", &self.call.cursor)
            .finish_non_exhaustive()
    }
}
