//! `testing::assert_repeatable`.

mod forms;
#[cfg(feature = "http")]
mod http;
mod mistakes;
mod outside;
mod rules;
#[cfg(feature = "http")]
#[path = "../transient_http/server.rs"]
#[allow(dead_code, reason = "shared with another test")]
mod server;
mod sockets;
#[path = "../support/mod.rs"]
mod support;
#[cfg(feature = "http")]
#[path = "../support/tls.rs"]
#[allow(dead_code, reason = "shared with another test")]
mod tls;

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use retry_core::testing::Repeatable;

/// The message of a check that must fail, which must hold each of `parts`.
async fn fails(check: Repeatable<'_>, parts: &[&str]) -> String {
    let panic = AssertUnwindSafe(check).catch_unwind().await.expect_err("the check passed");
    let message = *panic.downcast::<String>().unwrap();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in:\n{message}");
    }
    message
}
