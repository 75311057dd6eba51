//! What the calls to one server share.

#[cfg(target_has_atomic = "ptr")]
pub(crate) mod budget;
