//! The ways to run a call. Each drives the engine, and decides nothing.

#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
pub(crate) mod attempts;
mod closure;
pub(crate) mod expansion;
pub(crate) mod outcome;
#[cfg(feature = "std")]
pub mod testing;
