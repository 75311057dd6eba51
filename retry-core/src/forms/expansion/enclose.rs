//! `share_tries` and `deadline`: passes a call's limits on to the functions inside it.

use core::ops::Sub;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::Call;
use super::memory::History;
use crate::Policy;
use crate::engine::nesting::Limits;
use crate::time::{AsyncClock, HostInstant};

/// The deadline on the clock that nested functions share.
pub struct HostDeadline(HostInstant, Duration);

pub struct Enclosure<'a, I> {
    history: &'a mut History<I>,
    limits: Limits,
    shares_tries: bool,
}

impl<I: Copy + Sub<Output = Duration>> Call<History<I>> {
    #[inline]
    pub fn host_deadline(
        &self,
        clock: impl AsyncClock<Instant = I>,
        deadline: Option<Duration>,
    ) -> Option<HostDeadline> {
        let (from, limit) = self.deadline(deadline)?;
        let (from, limit) = clock.to_host(from, limit);
        Some(HostDeadline(from, limit))
    }

    #[inline]
    pub fn enclose(
        &mut self,
        policy: &Policy,
        shares_tries: bool,
        deadline: Option<HostDeadline>,
    ) -> Enclosure<'_, I> {
        let retries = if shares_tries { self.0.progress.spare(policy) } else { None };
        let limits = Limits::new(retries, deadline.map(|HostDeadline(from, left)| (from, left)));
        Enclosure { history: &mut self.0, limits, shares_tries }
    }
}

impl<'a, I> Enclosure<'a, I> {
    #[inline]
    pub fn call<R>(&mut self, f: impl FnOnce() -> R) -> R {
        let (result, used) = self.limits.apply(f);
        let History { progress, stopwatch } = self.history;
        if let Some(stopwatch) = stopwatch {
            stopwatch.add(used.skipped);
        }
        if self.shares_tries {
            progress.inner_retries = progress.inner_retries.saturating_add(used.retries);
        }
        result
    }

    #[inline]
    pub fn around<F>(self, future: F) -> Enclosed<'a, I, F> {
        Enclosed { enclosure: self, future }
    }
}

pin_project_lite::pin_project! {
    pub struct Enclosed<'a, I, F> {
        enclosure: Enclosure<'a, I>,
        #[pin]
        future: F,
    }
}

impl<I, F: Future> Future for Enclosed<'_, I, F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        this.enclosure.call(|| this.future.poll(cx))
    }
}
