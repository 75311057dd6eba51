//! Failures other than a status.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use reqwest::Client;
use reqwest::dns::{Name, Resolve, Resolving};
use retry_core::testing::Scope;
use retry_core::{Verdict, retry, transient};
use tokio::io::AsyncReadExt;
use tokio::net::TcpSocket;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::CryptoProvider;

use crate::server::{Reply, Server, listen, response, seven};
use crate::{client, client_builder};

#[retry(when = transient)]
async fn number(client: &Client, url: &str) -> reqwest::Result<u32> {
    client.get(url).send().await?.json().await
}

/// The last error and the attempts made. Wrapping the error must not change its verdict.
async fn failure(client: &Client, url: &str) -> (reqwest::Error, usize) {
    let (result, retries) = Scope::new().run(number(client, url)).await;
    let verdict = transient(result.as_ref().unwrap_err());
    let wrapped = result.context("fetch").unwrap_err();
    assert_eq!(transient(&wrapped), verdict);
    (wrapped.downcast().unwrap(), retries.len() + 1)
}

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
    let not_listening = TcpSocket::new_v4().unwrap();
    not_listening.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", not_listening.local_addr().unwrap());

    let (error, attempts) = failure(&client(), &url).await;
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
    let client = client_builder().dns_resolver(NoAnswer).build().unwrap();

    let (error, attempts) = failure(&client, "http://service.invalid").await;
    assert_eq!((error.is_dns(), attempts), (true, 3));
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
async fn a_reset_http2_stream_is_retried() {
    let address = listen(|stream| async {
        let mut connection = h2::server::handshake(stream).await.unwrap();
        while let Some(Ok((_, mut reply))) = connection.accept().await {
            reply.send_reset(h2::Reason::INTERNAL_ERROR);
        }
    });
    let client = client_builder().http2_prior_knowledge().build().unwrap();

    let (error, attempts) = failure(&client, &format!("http://{}", address.await)).await;
    assert_eq!((error.is_request(), attempts), (true, 3));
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
async fn a_proxy_that_forbids_the_tunnel_is_permanent() {
    let proxy = Server::replying([response(403, &[], "")]).await;
    let client = client_builder().proxy(reqwest::Proxy::all(&proxy.url).unwrap()).build().unwrap();
    let (error, attempts) = failure(&client, &proxy.url.replace("http:", "https:")).await;
    assert_eq!((error.is_connect(), attempts, proxy.requests().len()), (true, 1, 1));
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
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let config =
        ServerConfig::builder_with_provider(CryptoProvider::get_default().unwrap().clone())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.into()], identity.signing_key.into())
            .unwrap();
    let acceptor = TlsAcceptor::from(Arc::new(config));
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

#[tokio::test]
async fn a_transparent_wrapper_leaves_the_connection_error_visible() {
    #[derive(Debug, thiserror::Error)]
    #[error(transparent)]
    struct Transparent(reqwest::Error);

    let server = Server::replying([Reply::Send(String::new())]).await;
    let (error, _) = failure(&client(), &server.url).await;
    assert_eq!(transient(&anyhow::Error::new(Transparent(error))), Verdict::Retry);
}
