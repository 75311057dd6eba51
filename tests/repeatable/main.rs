//! `testing::assert_repeatable`.

mod forms;
mod mistakes;
mod outside;
mod rules;
mod sockets;
#[path = "../support/mod.rs"]
mod support;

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
