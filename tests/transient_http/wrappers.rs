//! reqwest's error inside others.

use std::error::Error;
use std::time::Duration;

use reqwest_middleware::ClientWithMiddleware;
use retry_core::{Rejected, TimedOut, Verdict, transient};

use crate::client::{client, client_builder, failure};
use crate::server::{Reply, Server, response};

/// Nothing among its causes shows that it may pass.
async fn timeout() -> reqwest_middleware::Error {
    let server = Server::replying([Reply::Stall(String::new())]).await;
    let client = client_builder().timeout(Duration::from_millis(20)).build().unwrap();
    ClientWithMiddleware::from(client).get(&server.url).send().await.unwrap_err()
}

async fn status_error(status: u16) -> reqwest::Error {
    let server = Server::replying([response(status, &[], "")]).await;
    client().get(&server.url).send().await.unwrap().error_for_status().unwrap_err()
}

#[tokio::test]
async fn the_middlewares_error_is_judged_as_the_one_inside() {
    for (error, expected) in [
        (timeout().await, Verdict::Retry),
        (status_error(404).await.into(), Verdict::Stop),
        (reqwest_middleware::Error::middleware(status_error(429).await), Verdict::BUSY),
        (anyhow::anyhow!("no token").into(), Verdict::Stop),
        (TimedOut.into(), Verdict::Retry),
        (Rejected.into(), Verdict::Stop),
    ] {
        assert_eq!(transient(&error), expected, "{error:?}");
        assert_eq!(transient(&error as &dyn Error), expected, "{error:?}");
        assert_eq!(transient(&anyhow::Error::new(error).context("fetch")), expected);
    }
}

#[tokio::test]
async fn a_transparent_wrapper_leaves_the_connection_error_visible() {
    #[derive(Debug, thiserror::Error)]
    #[error(transparent)]
    struct Transparent(reqwest::Error);

    let server = Server::replying([Reply::Send(String::new())]).await;
    let (error, _) = failure(&client(), &server.url).await;
    assert_eq!(transient(&anyhow::Error::new(Transparent(error))), Verdict::Retry);
}
