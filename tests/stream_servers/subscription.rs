//! Recipe: a tonic server stream that resumes from a sequence number.

use std::time::Duration;

use futures_util::stream::{Stream, StreamExt, iter};
use retry_core::{Policy, stream, transient};
use tonic::codegen::http::uri::PathAndQuery;
use tonic::transport::Channel;
use tonic::{Request, Response, Status, Streaming};
use tonic_prost::ProstCodec;

#[derive(Clone, PartialEq, prost::Message)]
pub struct Event {
    #[prost(uint64, tag = "1")]
    pub id: u64,
}

/// The channel reconnects by itself, so to open is only to call again.
pub fn events(client: Client, policy: Policy) -> impl Stream<Item = Result<Event, Status>> {
    let open = move |from| {
        let mut client = client.clone();
        async move { Ok(client.subscribe(from).await?.into_inner()) }
    };
    stream::resume(policy, 0, open, |from, event| *from = event.id + 1)
        .when(transient)
        .idle_timeout(Duration::from_secs(30))
}

/// For a server that ends its streams with OK when it shuts down: a clean end is a failure too.
pub fn endless_events(client: Client, policy: Policy) -> impl Stream<Item = Result<Event, Status>> {
    let open = move |from| {
        let mut client = client.clone();
        async move {
            let events = client.subscribe(from).await?.into_inner();
            Ok(events.chain(iter([Err(Status::unavailable("the server ended the stream"))])))
        }
    };
    stream::resume(policy, 0, open, |from, event| *from = event.id + 1).when(transient)
}

/// Stands in for generated code, so that `protoc` is not needed.
#[derive(Clone)]
pub struct Client(pub tonic::client::Grpc<Channel>);

impl Client {
    async fn subscribe(&mut self, from: u64) -> Result<Response<Streaming<Event>>, Status> {
        self.0.ready().await.map_err(|error| Status::from_error(error.into()))?;
        let path = PathAndQuery::from_static("/log.Log/Subscribe");
        self.0.server_streaming(Request::new(from), path, ProstCodec::default()).await
    }
}
