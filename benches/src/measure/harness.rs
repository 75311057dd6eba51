//! Calls a case again and again, by the same code for every contender, and checks each call.

use std::cell::Cell;
use std::hint::black_box;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use super::heap;
use crate::job::{Job, Outcome};
use crate::settings::TRIES;

/// How far the paused clock moves for a wait: one turn of the lowest level of tokio's timer wheel.
/// Were it to move by the wait, a contender would pay more for drawing a longer one.
const CLOCK_STEP: Duration = Duration::from_millis(64);

type Call = dyn Fn(&'static Job, &Executor) -> Outcome;

pub struct Case {
    pub name: String,
    /// `None` for a blocking function.
    pub future_bytes: Option<usize>,
    /// After this many failed attempts the function must give up.
    pub tries: u32,
    call: Box<Call>,
}

impl Case {
    pub fn asynchronous<F: Future<Output = Outcome>>(
        name: String,
        function: impl Fn(&'static Job) -> F + 'static,
    ) -> Self {
        let call = move |job, executor: &Executor| executor.finish(pin!(function(job)), job);
        Self { name, future_bytes: Some(size_of::<F>()), tries: TRIES, call: Box::new(call) }
    }

    pub fn blocking(name: String, function: impl Fn(&'static Job) -> Outcome + 'static) -> Self {
        let call = move |job, _: &Executor| function(job);
        Self { name, future_bytes: None, tries: TRIES, call: Box::new(call) }
    }

    pub fn is_blocking(&self) -> bool {
        self.future_bytes.is_none()
    }
}

/// A case, ready to be called. Each has a new runtime, so that all find the timer in one state.
pub struct Harness<'a> {
    case: &'a Case,
    failures: u32,
    job: &'static Job,
    executor: Executor,
}

impl<'a> Harness<'a> {
    /// The clock is paused only if there are waits, as a paused clock is read at another cost.
    pub fn new(case: &'a Case, failures: u32) -> Self {
        let runtime = if failures == 0 { real_time_runtime() } else { paused_runtime() };
        let job = runtime.block_on(async { Job::failing(failures) });
        let waker = Arc::new(CountedWaker).into();
        let executor = Executor { runtime, waker, waits: 0.into(), own_allocations: 0.into() };
        Self { case, failures, job, executor }
    }

    /// Of the process so far, less those that moving the clock took.
    pub fn allocations(&self) -> usize {
        heap::allocations() - self.executor.own_allocations.get()
    }

    #[inline(never)]
    pub fn repeat(&self, calls: u32) {
        let Self { case, failures, job, executor } = self;
        let _context = (!case.is_blocking()).then(|| executor.runtime.enter());
        let attempts = case.tries.min(failures + 1);
        let waits = if case.is_blocking() { 0 } else { attempts - 1 };
        let expected = (attempts, waits, attempts > *failures);
        for _ in 0..calls {
            job.restart();
            let outcome = (case.call)(black_box(job), executor);
            let seen = (job.attempts(), executor.waits.take(), outcome.is_ok());
            assert_eq!(seen, expected, "attempts, waits and success of {}", case.name);
        }
    }
}

struct Executor {
    runtime: Runtime,
    waker: Waker,
    waits: Cell<u32>,
    own_allocations: Cell<usize>,
}

impl Executor {
    /// Takes the future as `dyn`, so that it has to be built in memory and polled from there.
    #[inline(never)]
    fn finish(&self, future: Pin<&mut dyn Future<Output = Outcome>>, job: &Job) -> Outcome {
        let mut future = black_box(future);
        loop {
            match future.as_mut().poll(&mut Context::from_waker(&self.waker)) {
                Poll::Ready(outcome) => return outcome,
                Poll::Pending if job.is_suspended() => {}
                Poll::Pending => self.pass_wait(),
            }
        }
    }

    #[inline(never)]
    fn pass_wait(&self) {
        self.waits.set(self.waits.get() + 1);
        let before = heap::allocations();
        self.runtime.block_on(tokio::time::advance(CLOCK_STEP));
        self.own_allocations.set(self.own_allocations.get() + heap::allocations() - before);
    }
}

/// Unlike `Waker::noop`, it costs a reference count to clone, as a task's waker does.
struct CountedWaker;

impl Wake for CountedWaker {
    fn wake(self: Arc<Self>) {}
}

pub fn real_time_runtime() -> Runtime {
    Builder::new_current_thread().enable_time().build().expect("a runtime")
}

/// After this, tokio's clock is slower to read for the rest of the process. Call it in a child.
pub fn paused_runtime() -> Runtime {
    Builder::new_current_thread().enable_time().start_paused(true).build().expect("a runtime")
}
