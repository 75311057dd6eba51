//! What the calls to one server share.

#[cfg(target_has_atomic = "ptr")]
pub(crate) mod budget;
#[cfg(feature = "std")]
pub(crate) mod throttle;
