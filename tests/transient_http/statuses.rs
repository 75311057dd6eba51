//! Statuses, and the waits that come with them.

use std::time::{Duration, SystemTime};

use anyhow::Context;
use reqwest::{Body, Response, StatusCode};
use retry_core::http::{CheckStatus, StatusError};
use retry_core::testing::Scope;
use retry_core::{Jitter, Policy, retry, transient};

use crate::client::client;
use crate::server::{Server, response, seven};

const SCHEDULED: Duration = Duration::from_millis(5);
const HOUR: Duration = Duration::from_secs(3600);
const TWICE: Policy = Policy::new().tries(2).base(SCHEDULED).max_wait(HOUR).jitter(Jitter::None);

#[retry(policy = TWICE, when = transient, when_ok = transient)]
async fn reqwest_response(url: &str) -> reqwest::Result<Response> {
    client().get(url).send().await
}

#[retry(policy = TWICE, when = transient, when_ok = transient)]
async fn http_response(url: &str) -> reqwest::Result<axum::http::Response<Body>> {
    Ok(client().get(url).send().await?.into())
}

#[retry(policy = TWICE, when = transient)]
async fn checked_number(url: &str) -> anyhow::Result<u32> {
    Ok(client().get(url).send().await?.check_status().context("fetch")?.json().await?)
}

#[retry(policy = TWICE, when = transient)]
async fn reqwest_checked(url: &str) -> reqwest::Result<Response> {
    client().get(url).send().await?.error_for_status()
}

async fn wait_of(call: impl Future) -> Option<Duration> {
    Scope::new().run(call).await.1.first().map(|retry| retry.wait)
}

/// The wait after such a response, if it is retried, by each way that keeps the headers.
async fn waits(status: u16, headers: &[&str]) -> [Option<Duration>; 3] {
    let server = Server::replying([response(status, headers, "7")]).await;
    let waits = [
        wait_of(reqwest_response(&server.url)).await,
        wait_of(http_response(&server.url)).await,
        wait_of(checked_number(&server.url)).await,
    ];
    assert_eq!(server.requests().len(), waits.len() + waits.iter().flatten().count());
    waits
}

async fn assert_waits(headers: &[&str], expected: Duration) {
    assert_eq!(waits(503, headers).await, [Some(expected); 3], "{headers:?}");
}

#[tokio::test]
async fn statuses_that_pass_are_retried_and_the_rest_sent_once() {
    for status in [200, 204, 304].into_iter().chain(400..=431).chain(500..=530) {
        let passes = matches!(status, 408 | 425 | 429 | 500 | 502..=504 | 520..=524 | 529);
        let expected = passes.then_some(SCHEDULED);
        assert_eq!(waits(status, &[]).await, [expected; 3], "{status}");

        let server = Server::replying([response(status, &[], "")]).await;
        assert_eq!(wait_of(reqwest_checked(&server.url)).await, expected, "{status}");
    }
}

#[tokio::test]
async fn a_400_is_sent_once_even_with_a_hint() {
    assert_eq!(waits(400, &["retry-after: 1"]).await, [None; 3]);
}

#[tokio::test]
async fn the_body_is_read_once_the_status_is_good() {
    let server = Server::replying([response(429, &[], "busy"), seven()]).await;
    assert_eq!(Scope::new().run(checked_number(&server.url)).await.0.unwrap(), 7);
}

#[tokio::test]
async fn the_last_response_is_returned_with_its_body() {
    let server = Server::replying([response(503, &[], "first"), response(502, &[], "last")]).await;
    let response = Scope::new().run(reqwest_response(&server.url)).await.0.unwrap();
    assert_eq!(response.status(), StatusCode::BAD_GATEWAY);
    assert_eq!(response.text().await.unwrap(), "last");
}

#[tokio::test]
async fn retry_after_in_seconds() {
    assert_waits(&["Retry-After: 120"], Duration::from_secs(120)).await;
    assert_waits(&["Retry-After: 2.0"], Duration::from_secs(2)).await;
    assert_waits(&["Retry-After: 29.5"], Duration::from_millis(29_500)).await;
    assert_waits(&["Retry-After: 0"], SCHEDULED).await;
}

#[tokio::test]
async fn retry_after_in_each_date_form_counts_from_the_servers_clock() {
    let sent = "Date: Tue, 03 Mar 2020 10:00:00 GMT";
    for until in [
        "Retry-After: Tue, 03 Mar 2020 10:01:30 GMT",
        "Retry-After: Tuesday, 03-Mar-20 10:01:30 GMT",
        "Retry-After: Tue Mar  3 10:01:30 2020",
    ] {
        assert_waits(&[sent, until], Duration::from_secs(90)).await;
    }
}

#[tokio::test]
async fn a_date_counts_from_the_local_clock_if_the_server_gives_none() {
    let until = httpdate::fmt_http_date(SystemTime::now() + HOUR);
    for wait in waits(503, &[&format!("Retry-After: {until}")]).await {
        assert!((HOUR / 2..=HOUR).contains(&wait.unwrap()), "{wait:?}");
    }
}

#[tokio::test]
async fn a_past_date_or_a_bad_value_is_no_hint() {
    for value in
        ["Tue, 03 Mar 2020 10:00:00 GMT", "", "soon", "-1", "+9", "1,5", "1e3", "inf", "9 s", "९"]
    {
        assert_waits(&[&format!("Retry-After: {value}")], SCHEDULED).await;
    }
}

#[tokio::test]
async fn retry_after_ms_comes_first_unless_it_is_bad() {
    for (value, expected) in [("250", 250), ("250.0", 250), ("250.2", 251), ("-1", 9000)] {
        let headers = ["Retry-After: 9", &format!("retry-after-ms: {value}")];
        assert_waits(&headers, Duration::from_millis(expected)).await;
    }
}

#[tokio::test]
async fn a_hint_over_max_wait_ends_the_call() {
    for header in [
        "Retry-After: 3601",
        "Retry-After: 99999999999999999999999999",
        "Retry-After: Fri, 31 Dec 9999 23:59:59 GMT",
        "retry-after-ms: 99999999999999999999999999.5",
    ] {
        assert_eq!(waits(503, &[header]).await, [None; 3], "{header}");
    }
}

#[tokio::test]
async fn the_status_error_keeps_the_hint_and_no_secret() {
    let reply = response(404, &["retry-after: 9", "set-cookie: id=secret"], "secret");
    let server = Server::replying([reply]).await;
    let url = server.url.replace("//", "//user:secret@") + "secret?key=secret";

    let error: StatusError = checked_number(&url).await.unwrap_err().downcast().unwrap();

    assert_eq!(error.status(), StatusCode::NOT_FOUND);
    assert_eq!(error.retry_after(), Some(Duration::from_secs(9)));
    assert_eq!(error.to_string(), "HTTP status 404 Not Found, retry after 9s");
    assert!(!format!("{error:?}").contains("secret"));
}
