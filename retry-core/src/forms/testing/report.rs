//! What `assert_repeatable` says.

use core::fmt::{self, Debug};
use std::collections::BTreeSet;
use std::string::String;
use std::{format, thread};

use super::trial::{Attempt, AttemptId, Plan};
use crate::forms::expansion::probe::Disturbance;

pub(super) const NOTHING_CALLED: &str = "the scenario called no retried function, so nothing was \
    checked\nhelp: await the call in the scenario itself; spawned tasks, other threads and \
    `stream::resume` are outside it";

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let AttemptId { function, ordinal } = &self.attempt;
        write!(f, "attempt {ordinal} of `{function}` ")?;
        let at = self.suspension.unwrap_or_default();
        match self.disturbance {
            Disturbance::ReplyLost => {
                write!(f, "succeeds, but its reply is lost and it runs again")
            }
            Disturbance::Dropped => write!(f, "is dropped at its suspension {at} and runs again"),
            Disturbance::Duplicated => write!(f, "gets a hedge's duplicate at its suspension {at}"),
        }
    }
}

pub(super) fn not_repeatable<T: Debug>(
    plan: &Plan,
    expected: &T,
    result: &thread::Result<T>,
) -> String {
    let (function, result) = (&plan.attempt.function, shown(result));
    let advice = match plan.disturbance {
        Disturbance::ReplyLost => {
            "help: if a write was applied twice, send an idempotency key, made outside the body\n\
             help: if data is missing, the body used it up: clear a buffer after the call returns\n\
             help: if output is doubled, return it from the body, or go on from a kept offset"
        }
        Disturbance::Dropped => {
            "help: a suspension is an `.await` that had to wait, and the code after it did not run\n\
             help: if data is missing or doubled, change what is kept after the last `.await`\n\
             help: if a reply went to the wrong request, take the connection out for each attempt \
             and put it back after a whole reply, or discard it in `on_timeout`"
        }
        Disturbance::Duplicated => {
            "help: two attempts ran at once: make the write atomic, or remove `hedge`"
        }
    };
    format!(
        "`{function}` is not safe to repeat\n\
         disturbance: {plan}\n\
         undisturbed: {expected:?}\n  \
           disturbed: {result}\n\
         {advice}\n\
         help: if its `when` never retries after this, as `rolled_back` does not, add \
         `.except({function:?})`"
    )
}

pub(super) fn unsteady<T: Debug>(expected: &T, result: &thread::Result<T>) -> String {
    format!(
        "the scenario gives different results with no disturbance\n\
         first: {expected:?}\n\
         later: {}\n\
         help: make all its state inside it, and leave times, ports and random keys out of its result",
        shown(result)
    )
}

pub(super) fn unknown_exemption(name: &str, attempts: &[Attempt]) -> String {
    let called = BTreeSet::from_iter(attempts.iter().map(|attempt| &attempt.id.function));
    format!("`except({name:?})` names none of the functions that the scenario called: {called:?}")
}

fn shown<T: Debug>(result: &thread::Result<T>) -> String {
    match result {
        Ok(value) => format!("{value:?}"),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
            format!("a panic: {}", text.unwrap_or("(not a string)"))
        }
    }
}
