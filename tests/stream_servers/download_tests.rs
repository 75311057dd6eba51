//! The download, against a server that cuts it after each 4 bytes.

use std::pin::pin;

use futures_util::StreamExt;
use retry_core::Policy;

use crate::download::download;
use crate::server::{Reply, Server, header, response};

const V1: &str = "etag: \"v1\"";

/// A response of `length` bytes, which is cut if `body` is shorter.
fn reply(status: u16, headers: &[&str], length: usize, body: &str) -> Reply {
    let headers = headers.join("\r\n");
    Reply::Send(format!(
        "HTTP/1.1 {status} \r\ncontent-length: {length}\r\n{headers}\r\n\r\n{body}"
    ))
}

fn beginning() -> Reply {
    reply(200, &[V1], 10, "0123")
}

/// What arrived, and the error that ended it.
async fn fetch(server: &Server) -> (String, Option<String>) {
    crate::tls::install_provider();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let mut chunks = pin!(download(&client, &server.url, Policy::new().base_ms(1)));
    let (mut file, mut error) = (Vec::new(), None);
    while let Some(chunk) = chunks.next().await {
        match chunk {
            Ok(chunk) => file.extend(chunk.bytes),
            Err(last) => error = Some(last.to_string()),
        }
    }
    (String::from_utf8(file).unwrap(), error)
}

#[tokio::test]
async fn it_resumes_after_more_failures_than_it_has_tries() {
    let server = Server::replying([
        Reply::Reset,
        beginning(),
        response(503, &[], ""),
        reply(206, &[V1, "content-range: bytes 4-9/10"], 6, "4567"),
        Reply::Reset,
        reply(206, &[V1, "content-range: bytes 8-9/10"], 2, "89"),
    ])
    .await;
    assert_eq!(fetch(&server).await, ("0123456789".into(), None));
    let requests = server.requests();
    let sent = |name| Vec::from_iter(requests.iter().map(|head| header(head, name).unwrap_or("")));
    assert_eq!(sent("range"), ["", "", "bytes=4-", "bytes=4-", "bytes=8-", "bytes=8-"]);
    assert_eq!(sent("if-range")[1..3], ["", "\"v1\""]);
}

#[tokio::test]
async fn it_fails_and_does_not_splice() {
    let v2 = "etag: \"v2\"";
    let cases = [
        (reply(200, &[v2], 10, "abcdefghij"), "the file has changed"),
        (reply(206, &[v2, "content-range: bytes 4-9/10"], 6, "efghij"), "the file has changed"),
        (reply(200, &[V1], 10, "0123456789"), "the server ignored the range"),
        (
            reply(206, &[V1, "content-range: bytes 2-7/10"], 6, "234567"),
            "the server sent another range",
        ),
        (
            reply(206, &[V1, "content-range: bytes 4-5/10"], 2, "45"),
            "the server sent another range",
        ),
    ];
    for (second, error) in cases {
        let server = Server::replying([beginning(), second]).await;
        assert_eq!(fetch(&server).await, ("0123".into(), Some(error.into())));
        assert_eq!(server.requests().len(), 2);
    }
}

#[tokio::test]
async fn it_does_not_resume_without_a_strong_etag() {
    for validator in ["etag: W/\"v1\"", "accept-ranges: bytes"] {
        let server = Server::replying([reply(200, &[validator], 10, "0123")]).await;
        let error = "cannot resume without a strong ETag";
        assert_eq!(fetch(&server).await, ("0123".into(), Some(error.into())));
        assert_eq!(server.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_file_may_change_before_its_first_byte_is_handed_out() {
    let replies = [reply(200, &[V1], 10, ""), reply(200, &["etag: \"v2\""], 3, "abc")];
    assert_eq!(fetch(&Server::replying(replies).await).await, ("abc".into(), None));
}
