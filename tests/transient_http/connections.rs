//! Failures other than a status.

use std::time::Duration;

use reqwest::dns::{Name, Resolve, Resolving};
use retry_core::testing::Scope;
use tokio::io::AsyncReadExt;

use crate::client::{client, client_builder, failure, number};
use crate::server::{Reply, Server, listen, refusing_port, response, seven};

async fn recovers_from(reply: Reply) {
    let server = Server::replying([reply, seven()]).await;
    let (result, _) = Scope::new().run(number(&client(), &server.url)).await;
    assert_eq!((result.unwrap(), server.requests().len()), (7, 2));
}

async fn gives_up_on(reply: Reply) -> reqwest::Error {
    let server = Server::replying([reply]).await;
    let (error, attempts) = failure(&client(), &server.url).await;
    assert_eq!(attempts, 1, "{error:?}");
    error
}

#[tokio::test]
async fn a_refused_connection_is_retried() {
    let (_port, address) = refusing_port();

    let (error, attempts) = failure(&client(), &format!("http://{address}")).await;
    assert_eq!((error.is_connect(), attempts), (true, 3));
}

#[tokio::test]
async fn a_failed_lookup_is_retried() {
    struct NoAnswer;
    impl Resolve for NoAnswer {
        fn resolve(&self, _: Name) -> Resolving {
            Box::pin(async { Err("no answer".into()) })
        }
    }
    let client = client_builder().dns_resolver(std::sync::Arc::new(NoAnswer)).build().unwrap();

    let (error, attempts) = failure(&client, "http://service.invalid").await;
    assert_eq!((error.is_connect(), attempts), (true, 3));
}

#[tokio::test]
async fn a_connection_that_ends_without_a_whole_head_is_retried() {
    recovers_from(Reply::Send(String::new())).await;
    recovers_from(Reply::Send("HTTP/1.1 200 OK\r\ncontent-".into())).await;
    recovers_from(Reply::Reset).await;
}

#[tokio::test]
async fn a_body_cut_short_is_retried() {
    for rest in ["content-length: 9\r\n\r\n12", "transfer-encoding: chunked\r\n\r\n2\r\n12\r\n"] {
        recovers_from(Reply::Send(format!("HTTP/1.1 200 OK\r\n{rest}"))).await;
    }
}

#[tokio::test]
async fn a_slow_head_or_body_is_retried() {
    let client = client_builder().timeout(Duration::from_millis(50)).build().unwrap();
    for sent in ["", "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n12"] {
        let server = Server::replying([Reply::Stall(sent.into())]).await;
        let (error, attempts) = failure(&client, &server.url).await;
        assert_eq!((error.is_timeout(), attempts), (true, 3));
    }
}

#[tokio::test]
async fn bad_json_is_permanent() {
    for body in ["<html>", "\"unfinished", ""] {
        assert!(gives_up_on(response(200, &[], body)).await.is_decode());
    }
}

#[tokio::test]
async fn malformed_http_is_permanent() {
    assert!(gives_up_on(Reply::Send("220 mail ready\r\n\r\n".into())).await.is_request());
    let bad_chunk = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\nzz\r\n";
    assert!(gives_up_on(Reply::Send(bad_chunk.into())).await.is_decode());
}

#[tokio::test]
async fn a_redirect_loop_is_permanent() {
    assert!(gives_up_on(response(302, &["location: /"], "")).await.is_redirect());
}

#[tokio::test]
async fn a_refused_redirect_is_permanent_whatever_the_reason_given() {
    let server = Server::replying([response(302, &["location: /"], "")]).await;
    let refuse = reqwest::redirect::Policy::custom(|redirect| redirect.error(retry_core::TimedOut));
    let (error, attempts) =
        failure(&client_builder().redirect(refuse).build().unwrap(), &server.url).await;
    assert_eq!((error.is_redirect(), attempts), (true, 1));
}

#[tokio::test]
async fn a_bad_url_is_permanent() {
    for url in ["no scheme", "ftp://127.0.0.1/"] {
        let (error, attempts) = failure(&client(), url).await;
        assert_eq!((error.is_builder(), attempts), (true, 1));
    }
}

#[tokio::test]
async fn a_self_signed_certificate_is_permanent() {
    let client = client();
    let (acceptor, _) = crate::tls::acceptor();
    let address = listen(move |stream| {
        let handshake = acceptor.accept(stream);
        async { drop(handshake.await) }
    });

    let (error, attempts) = failure(&client, &format!("https://{}", address.await)).await;
    assert!(format!("{error:?}").contains("InvalidCertificate"), "{error:?}");
    assert_eq!((error.is_connect(), attempts), (true, 1));
}

#[tokio::test]
async fn a_connection_closed_during_the_tls_handshake_is_retried() {
    let address = listen(|mut stream| async move { drop(stream.read(&mut [0; 4096]).await) });

    let (error, attempts) = failure(&client(), &format!("https://{}", address.await)).await;
    assert_eq!((error.is_connect(), attempts), (true, 3));
}
