//! The same tests against reqwest 0.12.

extern crate reqwest_0_12 as reqwest;
extern crate reqwest_middleware_0_4 as reqwest_middleware;

mod client;
mod connections;
mod http2;
mod idempotency;
mod proxies;
mod server;
mod statuses;
#[path = "../support/tls.rs"]
mod tls;
mod wrappers;

/// This version is built with no certificates.
fn without_roots(builder: reqwest::ClientBuilder) -> reqwest::ClientBuilder {
    builder
}
