//! The replies of well-known APIs, and hostile ones.

use std::time::Duration;

use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use retry_core::http::{self, CheckStatus};
use retry_core::testing::Scope;
use retry_core::{Verdict, retry, transient};

use crate::client::client;
use crate::server::{Server, response};

/// The Unix time 1583229600.
const DATE: &str = "date: Tue, 03 Mar 2020 10:00:00 GMT";

fn after(seconds: u64) -> Verdict {
    Verdict::After(Duration::from_secs(seconds))
}

/// The response and its `StatusError` must agree.
async fn assert_verdict(status: u16, headers: &[&str], expected: Verdict) {
    let server = Server::replying([response(status, headers, "")]).await;
    let response = client().get(&server.url).send().await.unwrap();
    assert_eq!(transient(&response), expected, "{status} {headers:?}");
    let checked = response.check_status().err().map_or(Verdict::Stop, |error| transient(&error));
    assert_eq!(checked, expected, "{status} {headers:?}");
}

#[tokio::test]
async fn a_refusal_with_no_wait_is_busy() {
    assert_verdict(429, &[], Verdict::BUSY).await;
    assert_verdict(529, &[], Verdict::BUSY).await;
    assert_verdict(503, &[], Verdict::Retry).await;
}

#[tokio::test]
async fn a_403_is_retried_only_as_a_rate_limit() {
    let reset = "x-ratelimit-reset: 1583229690";
    assert_verdict(403, &["retry-after: 60"], after(60)).await;
    assert_verdict(403, &[DATE, "x-ratelimit-remaining: 0", reset], after(90)).await;
    assert_verdict(403, &["x-ratelimit-remaining: 0"], Verdict::BUSY).await;
    assert_verdict(403, &[DATE, "x-ratelimit-remaining: 4999", reset], Verdict::Stop).await;
}

#[tokio::test]
async fn a_wait_for_one_resource_is_exact_but_never_a_spin() {
    let exactly = |millis| Verdict::Exactly(Duration::from_millis(millis));
    for status in [409, 413] {
        assert_verdict(status, &["retry-after: 2"], exactly(2000)).await;
        assert_verdict(status, &["retry-after: 0.000001"], exactly(10)).await;
        assert_verdict(status, &["retry-after: 0"], Verdict::Retry).await;
        assert_verdict(status, &["ratelimit: \"a\";r=0;t=7"], Verdict::Stop).await;
    }
}

#[tokio::test]
async fn azures_wait_is_in_milliseconds() {
    assert_verdict(429, &["x-ms-retry-after-ms: 3000", "retry-after: 9"], after(3)).await;
}

#[tokio::test]
async fn a_spent_quota_sets_the_wait() {
    for headers in [
        &["ratelimit-reset: 7"][..],
        &["ratelimit-remaining: 0", "ratelimit-reset: 7"],
        &["ratelimit: \"a\";r=0;t=7"],
        &["ratelimit: \"day\";r=90;t=5000, \"a,b;r=0\";r=0;t=7, \"second\";r=0;t=1"],
        &["ratelimit: \"second\";r=0;t=1", "ratelimit: \"minute\";r=0;t=7"],
        &["ratelimit: limit=100, remaining=0, reset=7"],
        &["x-ratelimit-remaining: 0", "x-ratelimit-reset: 7"],
        &[DATE, "x-ratelimit-remaining: 0", "x-ratelimit-reset: 1583229607"],
        &[DATE, "x-ratelimit-remaining: 0", "x-ratelimit-reset: 1583229607000"],
        &["retry-after: 7", "ratelimit-reset: 60"],
    ] {
        assert_verdict(429, headers, after(7)).await;
    }
}

#[tokio::test]
async fn a_quota_that_is_not_spent_or_already_renewed_sets_no_wait() {
    assert_verdict(500, &["ratelimit-reset: 3000"], Verdict::Retry).await;
    assert_verdict(503, &["ratelimit: \"a\";r=5;t=3000"], Verdict::Retry).await;
    assert_verdict(429, &["x-ratelimit-remaining: 5", "x-ratelimit-reset: 9"], Verdict::BUSY).await;
    let past = [DATE, "x-ratelimit-remaining: 0", "x-ratelimit-reset: 1583229000"];
    assert_verdict(429, &past, Verdict::BUSY).await;
    assert_verdict(404, &["ratelimit: \"a\";r=0;t=7"], Verdict::Stop).await;
}

#[tokio::test]
async fn the_server_may_decide_for_an_error_status() {
    for name in ["x-should-retry", "stripe-should-retry"] {
        let [yes, no, unclear] = ["true", "false", "maybe"].map(|value| format!("{name}: {value}"));
        assert_verdict(409, &[&yes], Verdict::Retry).await;
        assert_verdict(400, &[&yes, "retry-after: 4"], after(4)).await;
        assert_verdict(429, &[&yes], Verdict::BUSY).await;
        assert_verdict(200, &[&yes], Verdict::Stop).await;
        assert_verdict(503, &[&no, "retry-after: 4"], Verdict::Stop).await;
        assert_verdict(503, &[&unclear], Verdict::Retry).await;
    }
}

fn hostile_headers(rng: &mut SmallRng) -> HeaderMap {
    const NAMES: &str = "retry-after retry-after-ms x-ms-retry-after-ms date ratelimit \
        ratelimit-reset ratelimit-remaining x-ratelimit-reset x-ratelimit-remaining x-should-retry";
    const PIECES: &str = "0|1|000000001|999999999999999|18446744073709551616|.|-|e308|inf|NaN| |,|\
        é|true|a;r=0;t=|remaining=0, reset=|Fri, 31 Dec 9999 23:59:59 GMT";
    let names: Vec<_> = NAMES.split(' ').collect();
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut headers = HeaderMap::new();
    for _ in 0..rng.random_range(1..5) {
        let length = *[1, 1, 2, 3].choose(rng).unwrap();
        let value: String = (0..length).map(|_| *pieces.choose(rng).unwrap()).collect();
        let value = value.repeat(*[1, 1, 1, 40].choose(rng).unwrap());
        let name = HeaderName::from_static(names.choose(rng).unwrap());
        headers.append(name, HeaderValue::from_bytes(value.as_bytes()).unwrap());
    }
    headers
}

#[test]
fn no_header_causes_a_panic_a_spin_or_an_endless_wait() {
    #[retry(blocking, base_ms = 10, max_wait_ms = 60_000, when = |&verdict| verdict)]
    fn call(verdict: Verdict) -> Result<(), Verdict> {
        Err(verdict)
    }
    let mut rng = SmallRng::seed_from_u64(1);
    let mut hints_obeyed = 0;
    for _ in 0..5000 {
        let status = StatusCode::from_u16(*[403, 409, 429, 500].choose(&mut rng).unwrap()).unwrap();
        let headers = hostile_headers(&mut rng);

        let (_, retries) = Scope::new().run_blocking(|| call(http::verdict(status, &headers)));

        for retry in retries {
            assert!((10..=66_000).contains(&retry.wait.as_millis()), "{status} {headers:?}");
            hints_obeyed += usize::from(retry.wait >= Duration::from_secs(1));
        }
    }
    assert!(hints_obeyed > 50, "{hints_obeyed}");
}

#[test]
fn any_wait_in_seconds_is_read_back() {
    let mut rng = SmallRng::seed_from_u64(2);
    for _ in 0..2000 {
        let wait = Duration::from_millis(rng.random_range(0..86_400_000));
        let text = format!("{}.{:03}", wait.as_secs(), wait.subsec_millis());
        let headers = HeaderMap::from_iter([(reqwest::header::RETRY_AFTER, text.parse().unwrap())]);
        assert_eq!(http::verdict(StatusCode::TOO_MANY_REQUESTS, &headers), Verdict::After(wait));
    }
}
