//! What proxies and a wrong TLS set-up do to a call.

use std::error::Error;

use h2::Reason;
use h2::server::SendResponse;
use retry_core::{Verdict, transient};
use tonic::Status;
use tonic::codegen::http::Response;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

use crate::calls::{hello, reserved_port};
use crate::{echo_service, tls};

/// Calls a bare HTTP/2 server.
async fn call(
    answer: impl Fn(SendResponse<&'static [u8]>) + Send + 'static,
) -> Result<String, Status> {
    let (socket, endpoint) = reserved_port();
    let listener = socket.listen(8).unwrap();
    tokio::spawn(async move {
        let (stream, _) = listener.accept().await.unwrap();
        let mut connection = h2::server::Builder::new().handshake(stream).await.unwrap();
        // Dropping a request that is still being sent would reset its stream.
        let mut requests = Vec::new();
        while let Some(Ok((request, reply))) = connection.accept().await {
            requests.push(request);
            answer(reply);
        }
    });
    echo_service::call(&endpoint.connect_lazy(), hello()).await
}

async fn call_ending_after(body: &'static [u8]) -> Result<String, Status> {
    call(move |mut reply| {
        let head = Response::builder().header("content-type", "application/grpc").body(());
        reply.send_response(head.unwrap(), false).unwrap().send_data(body, true).unwrap();
    })
    .await
}

#[tokio::test]
async fn a_response_that_ends_inside_a_message_is_retried() {
    let status = call_ending_after(b"\0\0\0\0\x04\x0a\x02h").await.unwrap_err();
    assert_eq!(status.message(), "Unexpected EOF decoding stream.");
    assert_eq!(transient(&status), Verdict::Retry);
}

#[tokio::test]
async fn a_response_that_ends_before_its_trailers_is_retried_or_accepted() {
    match call_ending_after(b"\0\0\0\0\x04\x0a\x02hi").await {
        Err(status) => assert_eq!(transient(&status), Verdict::Retry, "{status:?}"),
        // tonic 0.13 does not insist on them.
        Ok(reply) => assert_eq!((&*reply, env!("CARGO_CRATE_NAME")), ("hi", "previous_grpc")),
    }
}

#[tokio::test]
async fn a_reset_stream_goes_by_its_reason() {
    for (reason, expected) in [
        (Reason::ENHANCE_YOUR_CALM, Verdict::BUSY),
        (Reason::REFUSED_STREAM, Verdict::Retry),
        (Reason::INTERNAL_ERROR, Verdict::Retry),
        (Reason::HTTP_1_1_REQUIRED, Verdict::Stop),
    ] {
        let status = call(move |mut reply| reply.send_reset(reason)).await.unwrap_err();
        assert_eq!(transient(&status), expected, "{status:?}");
    }
}

/// A server that speaks TLS and nothing else, and the settings that trust it.
fn tls_server() -> (Endpoint, ClientTlsConfig) {
    let (acceptor, certificate) = tls::acceptor();
    let (socket, _) = reserved_port();
    let url = format!("https://{}", socket.local_addr().unwrap());
    let listener = socket.listen(8).unwrap();
    tokio::spawn(async move {
        let mut sessions = Vec::new();
        while let Ok((stream, _)) = listener.accept().await {
            sessions.push(acceptor.accept(stream).await);
        }
    });
    let trust = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(certificate));
    (Endpoint::from_shared(url).unwrap(), trust)
}

async fn assert_permanent(endpoint: Endpoint, message: &str) {
    let error = endpoint.connect().await.unwrap_err();
    assert_eq!(transient(&error as &dyn Error), Verdict::Stop, "{error:?}");

    let status = echo_service::call(&endpoint.connect_lazy(), hello()).await.unwrap_err();
    assert_eq!((status.message(), transient(&status)), (message, Verdict::Stop));
}

#[tokio::test]
async fn https_with_no_tls_configuration_is_permanent() {
    assert_permanent(tls_server().0, "Connecting to HTTPS without TLS enabled").await;
}

#[tokio::test]
async fn a_server_that_does_not_offer_http2_is_permanent() {
    let (endpoint, trust) = tls_server();
    assert_permanent(endpoint.tls_config(trust).unwrap(), "HTTP/2 was not negotiated.").await;
}
