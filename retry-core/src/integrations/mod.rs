//! Other crates and protocols, each behind its feature.

#[cfg(all(feature = "async-io", any(unix, windows)))]
pub(crate) mod async_io;
#[cfg(feature = "serde")]
mod config;
#[cfg(feature = "http")]
pub mod http;
pub(crate) mod transient;
