//! A gRPC service with one method from text to text. It stands in for generated code, so that
//! `protoc` is not needed.

use std::convert::Infallible;

use tokio::net::TcpListener;
use tonic::body::Body;
use tonic::codegen::http::{self, uri::PathAndQuery};
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Channel, Server};
use tonic::{Request, Response, Status};
use tower::{ServiceExt, service_fn};

use crate::ProstCodec;

pub async fn call(channel: &Channel, request: Request<String>) -> Result<String, Status> {
    let mut client = tonic::client::Grpc::new(channel.clone());
    client.ready().await.map_err(|error| Status::from_error(error.into()))?;
    let path = PathAndQuery::from_static("/echo.Echo/Echo");
    client.unary(request, path, ProstCodec::default()).await.map(Response::into_inner)
}

pub async fn serve<F>(
    listener: TcpListener,
    answer: impl Fn(String) -> F + Clone + Send + Sync + 'static,
) where
    F: Future<Output = Result<String, Status>> + Send + 'static,
{
    let method = service_fn(move |request: Request<String>| answer(request.into_inner()))
        .map_response(Response::new);
    let service = service_fn(move |request: http::Request<Body>| {
        let method = method.clone();
        async {
            let mut server = tonic::server::Grpc::new(ProstCodec::default());
            Ok::<_, Infallible>(server.unary(method, request).await)
        }
    });
    let serving = Server::builder().serve_with_incoming(service, TcpIncoming::from(listener));
    serving.await.expect("the server failed");
}
