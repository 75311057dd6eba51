//! Other crates and protocols, each behind its feature.

#[cfg(feature = "serde")]
mod config;
#[cfg(feature = "http")]
pub mod http;
pub(crate) mod transient;
