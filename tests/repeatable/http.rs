//! A POST by reqwest, to a server on loopback.

use std::collections::HashSet;

use reqwest::Client;
use retry_core::testing::assert_repeatable;
use retry_core::{retry, transient};
use uuid::Uuid;

use crate::fails;
use crate::server::{Server, header, seven};

#[retry(when = transient)]
async fn post(
    client: &Client,
    url: &str,
    key: fn(Uuid) -> Option<Uuid>,
    own: Uuid,
) -> reqwest::Result<u32> {
    let mut request = client.post(url);
    if let Some(key) = key(own) {
        request = request.header("idempotency-key", key.to_string());
    }
    request.send().await?.json().await
}

/// How many of the requests a server would apply.
async fn charges(key: fn(Uuid) -> Option<Uuid>) -> usize {
    crate::tls::install_provider();
    let client = Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let server = Server::replying([seven()]).await;
    post(&client, &server.url, key, Uuid::new_v4()).await.unwrap();
    let (requests, mut seen) = (server.requests(), HashSet::new());
    let keys = requests.iter().map(|head| header(head, "idempotency-key"));
    keys.filter(|key| key.is_none_or(|key| seen.insert(key))).count()
}

#[tokio::test]
async fn a_post_needs_a_key_that_is_made_outside_the_body() {
    let doubled = ["::post` is not safe", "undisturbed: 1", " disturbed: 2"];
    fails(assert_repeatable(|| charges(|_| None)), &doubled).await;
    fails(assert_repeatable(|| charges(|_| Some(Uuid::new_v4()))), &doubled).await;
    assert_repeatable(|| charges(Some)).await;
}
