//! Which failures are worth another try.
//!
//! `chain` walks an error's causes, each crate's file judges one link, and `causes` joins them.

#[cfg(feature = "anyhow")]
mod anyhow;
mod causes;
mod chain;
#[cfg(any(
    feature = "reqwest-0_12",
    feature = "reqwest-0_13",
    feature = "tonic-0_13",
    feature = "tonic-0_14",
    feature = "sqlx-0_8",
    feature = "sqlx-0_9"
))]
mod connection;
#[cfg(any(feature = "sqlx-0_8", feature = "sqlx-0_9"))]
mod database;
#[doc(hidden)]
pub mod derive;
#[cfg(any(feature = "tonic-0_13", feature = "tonic-0_14"))]
mod grpc;
#[cfg(feature = "http")]
mod http;
#[cfg(any(
    feature = "reqwest-0_12",
    feature = "reqwest-0_13",
    feature = "tonic-0_13",
    feature = "tonic-0_14"
))]
mod hyper;
#[cfg(feature = "std")]
mod io;
mod predicate;
#[cfg(any(feature = "reqwest-0_12", feature = "reqwest-0_13"))]
mod reqwest;
#[cfg(any(feature = "sqlx-0_8", feature = "sqlx-0_9"))]
mod rolled_back;
#[cfg(any(feature = "sqlx-0_8", feature = "sqlx-0_9"))]
mod sqlx;
#[cfg(feature = "tokio")]
mod tokio;
#[cfg(any(feature = "tonic-0_13", feature = "tonic-0_14"))]
mod tonic;
#[cfg(all(feature = "std", feature = "tracing"))]
mod unrecognised;

pub use predicate::{Transient, transient};
#[cfg(any(feature = "sqlx-0_8", feature = "sqlx-0_9"))]
pub use rolled_back::rolled_back;
