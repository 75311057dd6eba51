//! The ways to run a call.

#[cfg(feature = "std")]
mod closure;
pub(crate) mod expansion;
#[cfg(feature = "std")]
pub mod testing;
mod waits;
