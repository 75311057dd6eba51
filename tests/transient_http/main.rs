//! reqwest against servers on loopback.

mod connections;
mod idempotency;
mod server;
mod statuses;

use reqwest::{Client, ClientBuilder};
use tokio_rustls::rustls::crypto::ring;

/// Ignores the machine's proxies and certificates.
fn client_builder() -> ClientBuilder {
    // Fails when another test has installed it already.
    #[allow(deprecated, reason = "ring builds much faster than aws-lc")]
    let _ = ring::default_provider().install_default();
    Client::builder().no_proxy().tls_certs_only([])
}

fn client() -> Client {
    client_builder().build().unwrap()
}
