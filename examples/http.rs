//! Fetches JSON from a server that fails and then asks for a pause. A 404 is not retried.
//!
//! `cargo run --example http --features http`

use std::sync::atomic::{AtomicU32, Ordering};

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use reqwest::Client;
use retry_core::http::CheckStatus;
use retry_core::{retry, transient};
use tokio::net::TcpListener;

#[retry(
    tries = 4,
    timeout_ms = 5_000,
    when = transient,
    on_retry = |error, retry| println!("{error}: waiting {:.0?}", retry.wait),
)]
async fn prices(client: &Client, url: &str) -> anyhow::Result<Vec<u32>> {
    Ok(client.get(url).send().await?.check_status()?.json().await?)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let origin = format!("http://{}", listener.local_addr()?);
    tokio::spawn(
        axum::serve(listener, Router::new().route("/prices", get(struggle))).into_future(),
    );

    // With reqwest's default features, `Client::new()` is all that it takes.
    #[allow(deprecated, reason = "ring builds much faster than aws-lc")]
    let _ = tokio_rustls::rustls::crypto::ring::default_provider().install_default();
    let client = Client::builder().no_proxy().tls_certs_only([]).build()?;

    for path in ["/prices", "/missing"] {
        match prices(&client, &format!("{origin}{path}")).await {
            Ok(prices) => println!("{path}: {prices:?}"),
            Err(error) => println!("{path}: {error}"),
        }
    }
    Ok(())
}

async fn struggle() -> Response {
    static REQUESTS: AtomicU32 = AtomicU32::new(0);
    match REQUESTS.fetch_add(1, Ordering::Relaxed) {
        0 => StatusCode::BAD_GATEWAY.into_response(),
        1 => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response(),
        _ => "[120, 95, 310]".into_response(),
    }
}
