//! Recipes for `stream::resume`, against servers on loopback.

mod download;
mod download_tests;
#[path = "../transient_http/server.rs"]
#[allow(dead_code, reason = "shared with another test")]
mod server;
mod subscription;
mod subscription_tests;
#[path = "../support/tls.rs"]
#[allow(dead_code, reason = "shared with another test")]
mod tls;
