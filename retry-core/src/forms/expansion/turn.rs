//! Waits until a throttle and a breaker admit an attempt. `after` is the retry that it would be.

use core::future::poll_fn;
use core::task::{Poll, Waker};
use core::time::Duration;
use std::boxed::Box;
use std::sync::Arc;
use std::task::Wake;
use std::thread::{self, Thread};

use super::cancel::Signal;
use crate::engine::{Admission, Gated, Queue, Stop, Terms, Wait};
use crate::info::Reason;
use crate::shared::Shared;
use crate::time::{AsyncClock, BlockingClock};

/// A healthy call pays for the size of this future too, so it makes its terms anew at each poll, and
/// boxes its timer once it has to wait.
pub fn wait_for_turn<C: AsyncClock>(
    engine: &mut Gated<C::Instant>,
    terms: &impl Fn() -> Terms<'static>,
    shared: Shared<'_>,
    clock: C,
    after: Option<Wait>,
    mut cancel: impl Signal,
) -> impl Future<Output = Result<(), Stop>> {
    let (mut queue, mut timer) = (Queue::default(), None);
    poll_fn(move |cx| {
        let (terms, cancelled) = (terms().shared(shared), cancel.has_come(cx));
        let admission = engine.admit_in_turn(&terms, clock, &mut queue, cx.waker(), cancelled);
        let Admission::Wait(wait) = admission.map_err(|reason| stop(after, reason))? else {
            return Poll::Ready(Ok(()));
        };
        let timer = timer.get_or_insert_with(|| Box::pin(None));
        timer.set(Some(clock.sleep(wait)));
        if timer.as_mut().as_pin_mut().is_some_and(|timer| timer.poll(cx).is_ready()) {
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    })
}

pub fn block_until_turn<C: BlockingClock>(
    engine: &mut Gated<C::Instant>,
    terms: &Terms<'_>,
    clock: C,
    after: Option<Wait>,
) -> Result<(), Stop> {
    let (mut queue, waker) = (Queue::default(), Waker::from(Arc::new(Unpark(thread::current()))));
    loop {
        let admission = engine.admit_in_turn(terms, clock, &mut queue, &waker, false);
        match admission.map_err(|reason| stop(after, reason))? {
            Admission::Go => return Ok(()),
            Admission::Wait(wait) => clock.park(Duration::from_nanos(wait), &waker),
        }
    }
}

fn stop(after: Option<Wait>, reason: Reason) -> Stop {
    after.map_or(reason.into(), |wait| wait.call_off(reason))
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
