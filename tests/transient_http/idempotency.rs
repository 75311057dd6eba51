//! The manual's recipe for a POST, against a server whose first reply is lost.

use reqwest::{Client, StatusCode};
use retry_core::http::{CheckStatus, StatusError};
use retry_core::testing::Scope;
use retry_core::{Verdict, retry, transient};
use uuid::Uuid;

use crate::client::client;
use crate::server::{Reply, Server, header, response, seven};

fn transient_or_in_progress(error: &anyhow::Error) -> Verdict {
    let status = error.downcast_ref().map(StatusError::status);
    match transient(error) {
        Verdict::Stop if status == Some(StatusCode::CONFLICT) => Verdict::Retry,
        verdict => verdict,
    }
}

#[retry(when = transient_or_in_progress)]
async fn post_with_key(client: &Client, url: &str, key: Uuid) -> anyhow::Result<u32> {
    let request = client.post(url).header("idempotency-key", key.to_string()).json(&[1, 2]);
    Ok(request.send().await?.check_status()?.json().await?)
}

#[tokio::test]
async fn the_key_is_the_same_on_every_attempt() {
    let server = Server::replying([Reply::Reset, response(503, &[], ""), seven()]).await;
    let key = Uuid::new_v4();

    let (result, _) = Scope::new().run(post_with_key(&client(), &server.url, key)).await;

    assert_eq!(result.unwrap(), 7);
    let requests = server.requests();
    let keys: Vec<_> = requests.iter().filter_map(|head| header(head, "idempotency-key")).collect();
    assert_eq!(keys, [key.to_string().as_str(); 3]);
}

#[tokio::test]
async fn a_repeat_that_meets_the_first_request_still_running_gets_its_result() {
    let server = Server::replying([Reply::Reset, response(409, &[], ""), seven()]).await;

    let (result, _) = Scope::new().run(post_with_key(&client(), &server.url, Uuid::new_v4())).await;

    assert_eq!((result.unwrap(), server.requests().len()), (7, 3));
}
