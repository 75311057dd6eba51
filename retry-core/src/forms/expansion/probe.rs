//! Lets `testing::assert_repeatable` disturb an attempt.
//!
//! Cargo can turn on the macro's `test-util` for a crate whose retry-core lacks it, or even `std`.
//! So all of this exists in every build, and without the feature it finds no scenario.

use core::pin::Pin;
use core::task::{Context, Poll};

#[cfg(feature = "test-util")]
use crate::forms::testing::trial;

#[cfg(not(feature = "test-util"))]
mod trial {
    pub(super) fn is_running() -> bool {
        false
    }

    pub(super) fn begin(_: &str) -> Option<u32> {
        None
    }

    pub(super) fn reach(_: u32, _: super::Moment) -> Option<super::Disturbance> {
        None
    }

    pub(super) fn suffered(_: u32) -> Option<super::Disturbance> {
        None
    }
}

/// Where an attempt can be disturbed.
#[derive(Clone, Copy)]
pub(crate) enum Moment {
    Suspended,
    SuspendedInRace,
    Succeeded,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "test-util"), allow(dead_code))]
pub(crate) enum Disturbance {
    Dropped,
    Duplicated,
    ReplyLost,
}

/// One attempt's place in a scenario, if it has one. It borrows nothing, so that it changes no
/// auto trait of the future that holds it.
#[derive(Clone, Copy)]
pub struct Probe(Option<u32>);

impl Probe {
    pub const OUTSIDE: Self = Self(None);

    /// Asked apart, so that no call outside a scenario evaluates `name`.
    #[inline]
    pub fn is_wanted() -> bool {
        trial::is_running()
    }

    pub fn begin(function: &str) -> Self {
        Self(trial::begin(function))
    }

    /// Gives `None` if `attempt` is to be dropped.
    #[inline]
    pub fn watch<F>(self, attempt: F) -> Watched<F> {
        Watched { probe: self, attempt }
    }

    #[inline]
    pub fn loses_reply(self) -> bool {
        self.is_disturbed(Moment::Succeeded)
    }

    /// If the race is disturbed, gives `start` in place of its `next` step. Then either it
    /// [`was_dropped`](Self::was_dropped), or there is a [`duplicate`](Self::duplicate).
    #[inline]
    pub fn watch_race<F, S>(self, next: F, start: fn() -> S) -> WatchedRace<F, S>
    where
        F: Future<Output = S>,
    {
        WatchedRace { probe: self, next, start }
    }

    #[inline]
    pub fn was_dropped(self) -> bool {
        self.0.and_then(trial::suffered) == Some(Disturbance::Dropped)
    }

    /// The number of a duplicate that goes whatever the hedge says.
    #[inline]
    pub fn duplicate(self, original: u32) -> Option<u32> {
        let goes = self.0.and_then(trial::suffered) == Some(Disturbance::Duplicated);
        goes.then(|| original.saturating_add(1))
    }

    #[inline]
    fn is_disturbed(self, moment: Moment) -> bool {
        self.0.is_some_and(|attempt| trial::reach(attempt, moment).is_some())
    }
}

pin_project_lite::pin_project! {
    pub struct Watched<F> {
        probe: Probe,
        #[pin]
        attempt: F,
    }
}

impl<F: Future> Future for Watched<F> {
    type Output = Option<F::Output>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.project();
        match this.attempt.poll(cx) {
            Poll::Pending if this.probe.is_disturbed(Moment::Suspended) => Poll::Ready(None),
            poll => poll.map(Some),
        }
    }
}

pin_project_lite::pin_project! {
    pub struct WatchedRace<F, S> {
        probe: Probe,
        #[pin]
        next: F,
        start: fn() -> S,
    }
}

impl<F: Future<Output = S>, S> Future for WatchedRace<F, S> {
    type Output = S;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<S> {
        let this = self.project();
        match this.next.poll(cx) {
            Poll::Pending if this.probe.is_disturbed(Moment::SuspendedInRace) => {
                Poll::Ready((this.start)())
            }
            poll => poll,
        }
    }
}
