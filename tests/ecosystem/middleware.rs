//! A reqwest-middleware `Middleware` that retries the rest of the stack.

use std::sync::{Arc, Mutex};

use http::{Extensions, Method, StatusCode};
use reqwest::{Body, Client, Request, Response};
use reqwest_middleware::{ClientBuilder, Middleware, Next, RequestBuilder, Result};
use retry_core::testing::Scope;
use retry_core::{Policy, retrying, transient};
use tokio::net::TcpListener;

struct Retry(Policy);

#[async_trait::async_trait]
impl Middleware for Retry {
    async fn handle(
        &self,
        request: Request,
        extensions: &mut Extensions,
        next: Next<'_>,
    ) -> Result<Response> {
        if !may_be_repeated(&request) {
            return next.run(request, extensions).await;
        }
        retrying!(
            policy = self.0,
            when = transient,
            when_ok = transient,
            keep(extensions),
            clone(next),
            next.run(request.try_clone().expect("the body is no stream"), extensions)
        )
        .await
    }
}

fn may_be_repeated(request: &Request) -> bool {
    let is_stream = request.body().is_some_and(|body| body.as_bytes().is_none());
    let has_key = request.headers().contains_key("idempotency-key");
    !is_stream && (request.method().is_idempotent() || has_key)
}

struct Exchange {
    status: StatusCode,
    bodies_received: Vec<String>,
    waits_in_seconds: Vec<u64>,
}

/// Sends one request to a server that answers 503 `refusals` times, and then 200.
async fn exchange(
    refusals: usize,
    method: Method,
    build: impl FnOnce(RequestBuilder) -> RequestBuilder,
) -> Exchange {
    let bodies = Arc::new(Mutex::new(Vec::new()));
    let received = bodies.clone();
    let answer = move |body: String| async move {
        let mut received = received.lock().unwrap();
        received.push(body);
        let is_refused = received.len() <= refusals;
        let status = if is_refused { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK };
        (status, [("retry-after", "7")])
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());

    crate::tls::install_provider();
    let client = Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let client = ClientBuilder::new(client).with(Retry(Policy::new().tries(3))).build();
    let (response, retries) = Scope::new().run(build(client.request(method, url)).send()).await;
    Exchange {
        status: response.unwrap().status(),
        bodies_received: bodies.lock().unwrap().clone(),
        waits_in_seconds: retries.iter().map(|retry| retry.wait.as_secs()).collect(),
    }
}

#[tokio::test]
async fn the_whole_body_is_sent_again_after_the_wait_that_the_server_asks_for() {
    let exchange = exchange(2, Method::PUT, |request| request.body("row")).await;
    assert_eq!(exchange.status, StatusCode::OK);
    assert_eq!(exchange.bodies_received, ["row"; 3]);
    assert_eq!(exchange.waits_in_seconds, [7, 7]);
}

#[tokio::test]
async fn the_last_response_is_handed_on() {
    let exchange = exchange(9, Method::GET, |request| request).await;
    assert_eq!(exchange.status, StatusCode::SERVICE_UNAVAILABLE);
    assert_eq!(exchange.bodies_received.len(), 3);
}

#[tokio::test]
async fn a_post_is_repeated_only_with_an_idempotency_key() {
    let plain = exchange(1, Method::POST, |request| request).await;
    let keyed = exchange(1, Method::POST, |request| request.header("idempotency-key", "a")).await;
    assert_eq!((plain.bodies_received.len(), keyed.bodies_received.len()), (1, 2));
}

#[tokio::test]
async fn a_stream_is_sent_once() {
    let stream = Body::wrap("row".to_owned());
    let exchange = exchange(1, Method::PUT, |request| request.body(stream)).await;
    assert_eq!(exchange.status, StatusCode::SERVICE_UNAVAILABLE);
    assert_eq!(exchange.bodies_received, ["row"]);
}
