//! `std` on a target where its clock panics. The stand-ins keep this the only error.

compile_error!(
    "this target has no system clock: turn on retry-core's `wasm` feature, \
     or turn off its default features and give each function a `timer`"
);

#[cfg(feature = "tokio")]
#[path = "tokio.rs"]
mod tokio;

#[cfg(feature = "tokio")]
pub use self::tokio::{DefaultTimer, HostInstant};
pub(crate) use pollster::block_on;

#[cfg(not(feature = "tokio"))]
pub type HostInstant = std::time::Instant;

pub(crate) fn entropy() -> u64 {
    unreachable!()
}
