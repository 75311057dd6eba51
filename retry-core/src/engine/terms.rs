//! What the keys of a call say. A form makes this anew for each step, so that a call need not
//! store its constants.

#![allow(missing_docs, missing_debug_implementations, reason = "public for expansions only")]

use super::policy::Policy;
use crate::events::{Caller, Level};
use crate::shared::Shared;
use crate::time::nanos::{NEVER, Nanos};

pub struct Terms<'a> {
    pub(super) policy: Policy,
    pub(super) deadline: Nanos,
    pub(super) caller: Caller<'a>,
    pub(crate) shared: Shared<'a>,
}

impl<'a> Terms<'a> {
    #[inline]
    pub fn new(policy: Policy, name: &'a str) -> Self {
        let caller = Caller { name, loudest: Level::Warn };
        Self { policy, deadline: NEVER, caller, shared: Shared::NONE }
    }

    #[inline]
    pub fn deadline(self, deadline: Nanos) -> Self {
        Self { deadline, ..self }
    }

    #[inline]
    pub fn log(mut self, loudest: Level) -> Self {
        self.caller.loudest = loudest;
        self
    }

    #[inline]
    pub fn name(mut self, name: &'a str) -> Self {
        self.caller.name = name;
        self
    }

    #[inline]
    pub fn shared(self, shared: Shared<'a>) -> Self {
        Self { shared, ..self }
    }

    #[inline]
    pub(super) fn has_time_limit(&self) -> bool {
        self.policy.max_elapsed != NEVER || self.deadline != NEVER
    }
}
