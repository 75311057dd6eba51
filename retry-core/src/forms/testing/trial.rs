//! One run of a scenario: notes its attempts, and disturbs at most one of them, once.

use core::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::string::String;
use std::vec::Vec;

use crate::engine::task::Task;
use crate::events::{Caller, Level};
use crate::forms::expansion::probe::{Disturbance, Moment};

/// Names an attempt across runs. It is counted within its function, as real I/O may reorder calls.
#[derive(Clone, PartialEq)]
pub(super) struct AttemptId {
    pub(super) function: String,
    /// From 1, over all calls of the function.
    pub(super) ordinal: u32,
}

/// An attempt as it ran. With `hedge`, a whole race.
pub(super) struct Attempt {
    pub(super) id: AttemptId,
    pub(super) suspensions: u32,
    pub(super) is_race: bool,
    pub(super) succeeded: bool,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub(super) attempt: AttemptId,
    pub(super) disturbance: Disturbance,
    /// From 1. A lost reply has none.
    pub(super) suspension: Option<u32>,
}

#[derive(Default)]
pub(super) struct Trial {
    plan: Option<Plan>,
    ordinals: BTreeMap<String, u32>,
    pub(super) attempts: Vec<Attempt>,
    /// The index of the attempt that was disturbed.
    pub(super) disturbed: Option<u32>,
}

std::thread_local! {
    // Apart, so that code outside a scenario never touches `CURRENT`: the first touch registers a
    // destructor, which may allocate.
    static OWNER: Cell<Option<Task>> = const { Cell::new(None) };
    static CURRENT: RefCell<Trial> = RefCell::default();
}

impl Trial {
    pub(super) fn new(plan: Option<Plan>) -> Self {
        Self { plan, ..Self::default() }
    }

    /// Lends this to the running task while `f` runs, which must not unwind.
    pub(super) fn enter<R>(&mut self, f: impl FnOnce() -> R) -> R {
        let owner = OWNER.replace(Some(Task::current()));
        let outer = CURRENT.replace(core::mem::take(self));
        let output = f();
        *self = CURRENT.replace(outer);
        OWNER.set(owner);
        output
    }
}

#[inline]
pub(crate) fn is_running() -> bool {
    OWNER.get().is_some_and(|owner| owner == Task::current())
}

fn with_trial<R>(f: impl FnOnce(&mut Trial) -> Option<R>) -> Option<R> {
    if is_running() { CURRENT.with_borrow_mut(f) } else { None }
}

/// Gives the index of a new attempt.
pub(crate) fn begin(name: &str) -> Option<u32> {
    let function = String::from(Caller { name, loudest: Level::Off }.function());
    with_trial(|trial| {
        let index = trial.attempts.len().try_into().ok()?;
        let ordinal = trial.ordinals.entry(function.clone()).or_default();
        *ordinal += 1;
        let id = AttemptId { function, ordinal: *ordinal };
        trial.attempts.push(Attempt { id, suspensions: 0, is_race: false, succeeded: false });
        Some(index)
    })
}

/// Notes that an attempt is at `moment`, and gives what is to happen to it there.
pub(crate) fn reach(index: u32, moment: Moment) -> Option<Disturbance> {
    with_trial(|trial| {
        let attempt = trial.attempts.get_mut(index as usize)?;
        let suspension = match moment {
            Moment::Succeeded => {
                attempt.succeeded = true;
                None
            }
            Moment::Suspended | Moment::SuspendedInRace => {
                attempt.is_race = matches!(moment, Moment::SuspendedInRace);
                attempt.suspensions = attempt.suspensions.saturating_add(1);
                Some(attempt.suspensions)
            }
        };
        let is_due = |plan: &&Plan| plan.suspension == suspension && plan.attempt == attempt.id;
        let plan = trial.plan.as_ref().filter(is_due)?;
        trial.disturbed = Some(index);
        Some(plan.disturbance)
    })
}

/// What has happened to an attempt.
pub(crate) fn suffered(index: u32) -> Option<Disturbance> {
    with_trial(|trial| {
        Some(trial.plan.as_ref().filter(|_| trial.disturbed == Some(index))?.disturbance)
    })
}
