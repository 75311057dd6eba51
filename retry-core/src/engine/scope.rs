//! What a `testing::Scope` does to the calls inside it.

use core::cell::RefCell;
use core::mem::ManuallyDrop;
use core::time::Duration;
use std::collections::BTreeSet;
use std::string::String;
use std::sync::{Mutex, PoisonError};
use std::vec::Vec;

use super::task::Task;
use super::terms::Terms;
use crate::events::Subject;
use crate::time::nanos::{MILLISECOND, Nanos};
use crate::time::random::Random;

/// Calls that nothing ends would spin with their waits skipped, so after this many retries of
/// theirs each wait takes a moment.
const FREE_ENDLESS_RETRIES: u32 = 100;
const MOMENT: Nanos = MILLISECOND;
const RECORDED_ENDLESS_RETRIES: u32 = 1_000;

/// One retry that a [`Scope`](crate::testing::Scope) saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Retry {
    /// The function's path or `name`, as in the events.
    pub function: &'static str,
    /// The attempt that failed, from 1.
    pub attempt: u32,
    /// The wait that it would have made, jitter included.
    pub wait: Duration,
    /// The type of the error, or of the value that `when_ok` turned down.
    pub error_type: &'static str,
}

pub(crate) struct Recorder {
    task: Task,
    random: Random,
    keeps_waits: bool,
    endless_retries: u32,
    pub(crate) retries: Vec<Retry>,
}

std::thread_local! {
    // It is only ever lent, and a thread-local with no destructor is quicker to read.
    static RECORDER: ManuallyDrop<RefCell<Option<Recorder>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

impl Recorder {
    pub(crate) fn new(seed: u64, keeps_waits: bool) -> Self {
        let (task, random) = (Task::current(), Random::seeded(seed));
        Self { task, random, keeps_waits, endless_retries: 0, retries: Vec::new() }
    }
}

/// Lends `recorder` to the running task while `f` runs.
pub(crate) fn enter<R>(recorder: &mut Option<Recorder>, f: impl FnOnce() -> R) -> R {
    /// Takes the recorder back, on a panic too.
    struct Leave<'a>(&'a mut Option<Recorder>);

    impl Drop for Leave<'_> {
        fn drop(&mut self) {
            *self.0 = RECORDER.with(|lent| lent.replace(self.0.take()));
        }
    }

    let lent = recorder.take().map(|recorder| Recorder { task: Task::current(), ..recorder });
    *recorder = RECORDER.with(|outer| outer.replace(lent));
    let _leave = Leave(recorder);
    f()
}

#[inline]
pub(super) fn is_entered() -> bool {
    RECORDER.with(|lent| lent.borrow().is_some()) && with_recorder(|_| ()).is_some()
}

/// `None` outside a scope.
#[cold]
fn with_recorder<R>(f: impl FnOnce(&mut Recorder) -> R) -> Option<R> {
    let own = |recorder: &&mut Recorder| recorder.task == Task::current();
    RECORDER.with(|lent| lent.borrow_mut().as_mut().filter(own).map(f))
}

/// The scope's jitter, which is none outside it.
pub(super) fn draw(most: u64) -> u64 {
    with_recorder(|recorder| recorder.random.up_to(most)).unwrap_or(0)
}

crate::time::with_host! {
    pub(super) fn skips_waits() -> bool {
        with_recorder(|recorder| !recorder.keeps_waits).unwrap_or(false)
    }
}

/// Gives how long to sleep for `wait`.
pub(super) fn record(terms: &Terms<'_>, subject: &Subject<'_>, attempt: u32, wait: Nanos) -> Nanos {
    with_recorder(|recorder| recorder.record(terms, subject, attempt, wait)).unwrap_or(wait)
}

impl Recorder {
    #[cold]
    fn record(
        &mut self,
        terms: &Terms<'_>,
        subject: &Subject<'_>,
        attempt: u32,
        wait: Nanos,
    ) -> Nanos {
        let is_endless = terms.policy.unlimited && !terms.has_time_limit();
        self.endless_retries = self.endless_retries.saturating_add(is_endless.into());
        let is_past = |retries| is_endless && self.endless_retries > retries;
        if !is_past(RECORDED_ENDLESS_RETRIES) {
            self.retries.push(Retry {
                function: interned(terms.caller.function()),
                attempt,
                wait: Duration::from_nanos(wait),
                error_type: subject.error_type,
            });
        }
        match (self.keeps_waits, is_past(FREE_ENDLESS_RETRIES)) {
            (true, _) => wait,
            (false, true) => MOMENT,
            (false, false) => 0,
        }
    }
}

/// A `name` may be made at run time, and a record outlives it. Each is stored once.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let name: &str = String::from(name).leak();
        names.insert(name);
        name
    })
}
