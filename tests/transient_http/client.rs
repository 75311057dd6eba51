//! A client, and what becomes of its requests.

use anyhow::Context;
use reqwest::{Client, ClientBuilder};
use retry_core::testing::Scope;
use retry_core::{retry, transient};

/// Ignores the machine's proxies and certificates.
pub fn client_builder() -> ClientBuilder {
    crate::tls::install_provider();
    crate::without_roots(Client::builder().no_proxy())
}

pub fn client() -> Client {
    client_builder().build().unwrap()
}

#[retry(when = transient)]
pub async fn number(client: &Client, url: &str) -> reqwest::Result<u32> {
    client.get(url).send().await?.json().await
}

/// The last error and the attempts made. Wrapping the error must not change its verdict.
pub async fn failure(client: &Client, url: &str) -> (reqwest::Error, usize) {
    let (result, retries) = Scope::new().run(number(client, url)).await;
    let verdict = transient(result.as_ref().unwrap_err());
    let wrapped = result.context("fetch").unwrap_err();
    assert_eq!(transient(&wrapped), verdict);
    (wrapped.downcast().unwrap(), retries.len() + 1)
}
