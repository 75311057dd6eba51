//! reqwest against servers on loopback.

mod client;
mod connections;
mod headers;
mod http2;
mod idempotency;
mod proxies;
mod server;
mod statuses;
#[path = "../support/tls.rs"]
mod tls;
mod wrappers;

/// Trusts no certificate.
fn without_roots(builder: reqwest::ClientBuilder) -> reqwest::ClientBuilder {
    builder.tls_certs_only([])
}
