//! The ways to run a call. Each drives the engine, and decides nothing.

#[cfg(any(
    feature = "wasm",
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown")))
))]
pub(crate) mod attempts;
mod closure;
pub(crate) mod expansion;
pub(crate) mod outcome;
#[cfg(all(
    feature = "stream",
    any(feature = "wasm", not(all(target_family = "wasm", target_os = "unknown")))
))]
#[cfg_attr(docsrs, doc(auto_cfg = false), doc(cfg(feature = "stream")))]
pub mod stream;
#[cfg(feature = "std")]
pub mod testing;
