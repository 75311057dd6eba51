//! Retry a function with one attribute.
//!
//! ```
//! use retry_core::{retry, transient};
//! use tokio::net::TcpStream;
//!
//! // The whole body runs again after an error, so it must be safe to repeat.
//! #[retry(tries = 4, backoff = "exp", base_ms = 3, when = transient)]
//! async fn connect(address: &str) -> std::io::Result<TcpStream> {
//!     TcpStream::connect(address).await
//! }
//! ```
//!
//! **Begin with [`manual::guide`].** It has the few keys that most functions need, and leads from a
//! problem to its key.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `std` (default) | `blocking`, `share_tries`, `Throttle`, `Breaker`, `Hedge`, `Attempts`, `testing` |
//! | `tokio` (default) | the default timer |
//! | `tracing` (default) | an event for each retry, recovery and giving up |
//! | `metrics`, `metrics-0_24` | a counter of those events and a histogram of waits |
//! | `serde` | `Policy` in config files |
//! | `stream` | `stream::resume` |
//! | `test-util` | `testing::assert_repeatable` |
//! | `async-io` | `AsyncIo`, a timer for any executor |
//! | `wasm` | the default timer on `wasm32-unknown-unknown` |
//! | `anyhow`, `http`, `reqwest-0_13` and [others](manual::transient) | `when = transient` for that crate's types |

#![no_std]
#![warn(missing_docs, missing_debug_implementations)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "std")]
extern crate std;

mod engine;
mod events;
mod forms;
mod info;
mod integrations;
// Its pages need crates that this one does not depend on, so `docs/doctests.rs` tests them.
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod shared;
mod time;

/// Implements [`trait@Transient`] for an enum or a struct. A variant marked `#[transient]` is
/// retried, one marked `#[permanent]` is not, and any other is judged by its source, if it has one.
#[doc(inline)]
pub use retry_macro::Transient;
#[doc(inline)]
pub use retry_macro::{retry, retrying};

pub use self::engine::{Backoff, Jitter, Policy, Waits};
pub use self::forms::outcome::Outcome;
#[cfg(feature = "std")]
pub use self::forms::testing;
pub use self::info::{GiveUpInfo, Reason, Rejected, RetryInfo, TimedOut, Verdict};
#[cfg(all(feature = "async-io", any(unix, windows)))]
pub use self::integrations::async_io::AsyncIo;
#[cfg(feature = "http")]
pub use self::integrations::http;
#[doc(hidden)]
pub use self::integrations::transient::derive as __derive;
#[cfg(any(feature = "sqlx-0_8", feature = "sqlx-0_9"))]
pub use self::integrations::transient::rolled_back;
pub use self::integrations::transient::{Transient, transient};
#[cfg(target_has_atomic = "ptr")]
pub use self::shared::Budget;
pub use self::time::Timer;

time::with_host! {
    #[cfg_attr(docsrs, doc(auto_cfg = false), doc(cfg(feature = "std")))]
    pub use self::{
        forms::attempts::Attempts,
        shared::{Breaker, Hedge, Throttle},
    };
    #[cfg(feature = "stream")]
    pub use self::forms::stream;
}

/// What the attribute's expansion calls. Not part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::forms::expansion::*;
}
