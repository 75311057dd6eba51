//! `idle_timeout`: how long the server has kept the reader waiting.

use core::pin::Pin;
use core::task::{Context, Poll, ready};
use core::time::Duration;

use crate::info::TimedOut;
use crate::time::{AsyncClock, Clock, Host, HostInstant};

/// A reader that answers the alarm later than this was not waiting for it.
const PROMPT: Duration = Duration::from_millis(50);

pin_project_lite::pin_project! {
    pub(super) struct Idle<E> {
        // It outlives the silence that it was set for, as a new timer for each item costs more
        // than ringing early once in each `limit`.
        #[pin]
        alarm: Option<<Host as AsyncClock>::Alarm>,
        silence: Option<Silence>,
        limit: Duration,
        error: fn(TimedOut) -> E,
    }
}

struct Silence {
    since: HostInstant,
    /// Only once, or a reader that merely looks in now and then would never find a dead server.
    was_extended: bool,
}

impl<E> Idle<E> {
    pub(super) fn new(limit: Duration) -> Self
    where
        E: From<TimedOut>,
    {
        Self { alarm: None, silence: None, limit, error: E::from }
    }

    #[inline]
    pub(super) fn reset(self: Pin<&mut Self>) {
        *self.project().silence = None;
    }

    /// For each poll that found nothing.
    pub(super) fn poll_expired(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<E> {
        let mut this = self.project();
        let silence =
            this.silence.get_or_insert_with(|| Silence { since: Host.now(), was_extended: false });
        loop {
            if this.alarm.is_none() {
                this.alarm.set(Host.alarm(silence.since, *this.limit));
            }
            let Some(alarm) = this.alarm.as_mut().as_pin_mut() else { return Poll::Pending };
            ready!(alarm.poll(cx));
            this.alarm.set(None);

            let now = Host.now();
            match (now - silence.since).checked_sub(*this.limit) {
                None => {}
                // An opening of several steps stands still while nobody polls it.
                Some(late) if late > PROMPT && !silence.was_extended => {
                    *silence = Silence { since: now, was_extended: true };
                }
                Some(_) => {
                    *this.silence = None;
                    return Poll::Ready((this.error)(TimedOut));
                }
            }
        }
    }
}
