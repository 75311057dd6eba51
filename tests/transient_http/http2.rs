//! Failures of HTTP/2.

use axum::http::Response;
use h2::Reason;
use h2::server::SendResponse;
use reqwest::ClientBuilder;
use retry_core::{Verdict, transient};
use tokio::io::AsyncWriteExt;

use crate::client::{client_builder, failure};
use crate::server::listen;

fn http2() -> ClientBuilder {
    client_builder().http2_prior_knowledge()
}

async fn serve(answer: impl Fn(SendResponse<&'static [u8]>) + Copy + Send + 'static) -> String {
    let address = listen(move |stream| async move {
        let mut connection = h2::server::Builder::new().handshake(stream).await.unwrap();
        while let Some(Ok((_, reply))) = connection.accept().await {
            answer(reply);
        }
    });
    format!("http://{}", address.await)
}

#[tokio::test]
async fn a_reset_stream_goes_by_its_reason() {
    for (reason, expected) in [
        (Reason::INTERNAL_ERROR, Verdict::Retry),
        (Reason::PROTOCOL_ERROR, Verdict::Retry),
        (Reason::REFUSED_STREAM, Verdict::Retry),
        (Reason::ENHANCE_YOUR_CALM, Verdict::BUSY),
        (Reason::HTTP_1_1_REQUIRED, Verdict::Stop),
        (Reason::INADEQUATE_SECURITY, Verdict::Stop),
    ] {
        let url = serve(move |mut reply| reply.send_reset(reason)).await;
        let (error, _) = failure(&http2().build().unwrap(), &url).await;
        assert_eq!(transient(&error), expected, "{error:?}");
    }
}

#[tokio::test]
async fn response_headers_over_the_limit_are_permanent() {
    for kibibytes in [20, 400] {
        let url = serve(move |mut reply| {
            let head = (0..kibibytes).fold(Response::builder(), |head, number| {
                head.header(format!("x-{number}"), "x".repeat(1024))
            });
            reply.send_response(head.body(()).unwrap(), true).unwrap();
        });
        let (error, attempts) = failure(&http2().build().unwrap(), &url.await).await;
        assert_eq!(attempts, 1, "{error:?}");
    }
}

/// h2 ends the connection with the reason that otherwise asks a client to slow down.
#[tokio::test]
async fn request_headers_far_over_the_servers_limit_are_permanent() {
    for (fields, bytes, blamed) in
        [(16, 500, "header_list_way_too_large"), (1, 200_000, "too_many_continuations")]
    {
        let address = listen(|mut stream| async move {
            let server =
                h2::server::Builder::new().max_header_list_size(1_024).handshake(&mut stream);
            let mut connection: h2::server::Connection<_, &[u8]> = server.await.unwrap();
            assert!(connection.accept().await.unwrap().is_err());
            drop(connection);
            // Closing with input unread would reset the connection, and might lose the reply.
            drop(tokio::io::copy(&mut stream, &mut tokio::io::sink()).await);
        });
        let request = http2().build().unwrap().get(format!("http://{}", address.await));
        let request = (0..fields).fold(request, |request, number| {
            request.header(format!("x-{number}"), "x".repeat(bytes))
        });
        let error = request.send().await.unwrap_err();
        assert!(format!("{error:?}").contains(blamed), "{error:?}");
        assert_eq!(transient(&error), Verdict::Stop, "{error:?}");
    }
}

#[tokio::test]
async fn http2_against_an_http1_server_is_permanent() {
    let address = listen(|mut stream| async move {
        stream.write_all(b"HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\n\r\n").await.unwrap();
        // Closing with input unread would reset the connection, and might lose the reply.
        drop(tokio::io::copy(&mut stream, &mut tokio::io::sink()).await);
    });
    let url = format!("http://{}", address.await);

    let (error, attempts) = failure(&http2().build().unwrap(), &url).await;
    assert_eq!(attempts, 1, "{error:?}");
}
