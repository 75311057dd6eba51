//! The decisions of a call.

pub(crate) mod decide;
pub(crate) mod nesting;
pub(crate) mod policy;
pub(crate) mod schedule;
