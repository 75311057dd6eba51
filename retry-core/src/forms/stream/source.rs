//! Where the items come from at the moment.

use core::pin::Pin;
use core::task::{Context, Poll, ready};

use futures_core::Stream;

use crate::time::{AsyncClock, Host};

pin_project_lite::pin_project! {
    #[project = Projected]
    pub(super) enum Source<F, S> {
        Due,
        Opening { #[pin] opening: F },
        Open { #[pin] items: S },
        Waiting { #[pin] sleep: <Host as AsyncClock>::Sleep },
        Ended,
    }
}

pub(super) enum Event<T, E> {
    Opened,
    Item(T),
    Ended,
    /// The caller must replace the source before it polls again.
    Failed(E),
}

/// `open`, with its bounds turned into function pointers. The compiler cannot prove such bounds
/// again inside a spawned task once `open` borrows, and would refuse to call the task `Send`.
pub(super) struct Opener<C, O, F, S, E> {
    open: O,
    call: fn(&mut O, C) -> F,
    poll: PollFn<F, Result<S, E>>,
}

type PollFn<F, R> = fn(Pin<&mut F>, &mut Context<'_>) -> Poll<R>;

impl<C, O: FnMut(C) -> F, F: Future<Output = Result<S, E>>, S, E> Opener<C, O, F, S, E> {
    pub(super) fn new(open: O) -> Self {
        Self { open, call: |open, cursor| open(cursor), poll: F::poll }
    }
}

impl<F, S: Stream<Item = Result<T, E>>, T, E> Source<F, S> {
    #[inline]
    pub(super) fn poll<C, O>(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        opener: &mut Opener<C, O, F, S, E>,
        mut admit: impl FnMut() -> C,
    ) -> Poll<Event<T, E>> {
        let event = loop {
            match self.as_mut().project() {
                Projected::Open { items } => match ready!(items.poll_next(cx)) {
                    Some(item) => break item.map_or_else(Event::Failed, Event::Item),
                    None => self.set(Self::Ended),
                },
                Projected::Waiting { sleep } => {
                    ready!(sleep.poll(cx));
                    self.set(Self::Due);
                }
                Projected::Due => {
                    let opening = (opener.call)(&mut opener.open, admit());
                    self.set(Self::Opening { opening });
                }
                Projected::Opening { opening } => match ready!((opener.poll)(opening, cx)) {
                    Ok(items) => {
                        self.set(Self::Open { items });
                        break Event::Opened;
                    }
                    Err(error) => break Event::Failed(error),
                },
                Projected::Ended => break Event::Ended,
            }
        };
        Poll::Ready(event)
    }

    pub(super) fn awaits_server(&self) -> bool {
        matches!(self, Self::Opening { .. } | Self::Open { .. })
    }
}
