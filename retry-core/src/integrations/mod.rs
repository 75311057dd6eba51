//! Other crates and protocols, each behind its feature.

#[cfg(feature = "serde")]
mod config;
#[cfg(any(feature = "http", feature = "tonic-0_14"))]
mod digits;
#[cfg(feature = "http")]
pub mod http;
pub(crate) mod transient;
