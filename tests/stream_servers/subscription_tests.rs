//! The subscription, against a tonic server that is killed and started again.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::mpsc;

use futures_util::stream::{self, BoxStream, Stream, StreamExt};
use retry_core::Policy;
use tokio::net::TcpSocket;
use tokio::runtime::{Builder, Runtime};
use tonic::body::Body;
use tonic::codegen::http;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Channel, Server};
use tonic::{Code, Request, Response, Status};
use tonic_prost::ProstCodec;
use tower::service_fn;

use crate::subscription::{Client, Event, endless_events, events};

type Events = BoxStream<'static, Result<Event, Status>>;

/// A server with a runtime of its own, so that to drop it closes its connections as a crash does.
struct Process {
    _runtime: Runtime,
    cursors: mpsc::Receiver<u64>,
}

impl Process {
    fn start(address: SocketAddr, answer: fn(u64) -> Events) -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let (asked, cursors) = mpsc::channel();
        let method = service_fn(move |request: Request<u64>| {
            asked.send(*request.get_ref()).unwrap();
            async move { Ok(Response::new(answer(request.into_inner()))) }
        });
        let service = service_fn(move |request: http::Request<Body>| {
            let (mut grpc, method) =
                (tonic::server::Grpc::new(ProstCodec::default()), method.clone());
            async move { Ok::<_, Infallible>(grpc.server_streaming(method, request).await) }
        });
        let listener = runtime.block_on(async { bound(address).listen(8).unwrap() });
        runtime.spawn(Server::builder().serve_with_incoming(service, TcpIncoming::from(listener)));
        Self { _runtime: runtime, cursors }
    }

    fn cursors(&self) -> Vec<u64> {
        self.cursors.try_iter().collect()
    }
}

fn bound(address: SocketAddr) -> TcpSocket {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind(address).unwrap();
    socket
}

struct Reader {
    runtime: Runtime,
    client: Client,
    address: SocketAddr,
    /// Keeps the port from other tests while no server listens on it.
    _reserved: TcpSocket,
}

impl Reader {
    fn new() -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let reserved = bound(([127, 0, 0, 1], 0).into());
        let address = reserved.local_addr().unwrap();
        let endpoint = Channel::from_shared(format!("http://{address}")).unwrap();
        let channel = runtime.block_on(async { endpoint.connect_lazy() });
        let client = Client(tonic::client::Grpc::new(channel));
        Self { runtime, client, address, _reserved: reserved }
    }

    fn read(&self, events: impl Stream<Item = Result<Event, Status>>) -> Vec<Result<u64, Code>> {
        let ids = events.map(|event| event.map(|event| event.id).map_err(|status| status.code()));
        self.runtime.block_on(ids.collect())
    }
}

fn numbered(ids: std::ops::Range<u64>) -> Events {
    stream::iter(ids).map(|id| Ok(Event { id })).boxed()
}

const POLICY: Policy = Policy::new().tries(5).base_ms(1);

#[test]
fn it_resumes_after_the_server_restarts() {
    let reader = Reader::new();
    let policy = POLICY.unlimited().max_wait_ms(5).max_elapsed_ms(60_000);
    let mut events = pin!(events(reader.client.clone(), policy));
    let first =
        Process::start(reader.address, |from| numbered(from..3).chain(stream::pending()).boxed());
    assert_eq!(reader.read(events.as_mut().take(3)), [Ok(0), Ok(1), Ok(2)]);
    assert_eq!(first.cursors(), [0]);
    drop(first);

    let outage = async { tokio::time::sleep(std::time::Duration::from_millis(50)).await };
    assert_eq!(reader.read(events.as_mut().take_until(outage)), []);

    let second = Process::start(reader.address, |from| numbered(from..5));
    assert_eq!(reader.read(events), [Ok(3), Ok(4)]);
    assert_eq!(second.cursors(), [3]);
}

#[test]
fn it_gives_up_on_a_server_that_stays_down() {
    let reader = Reader::new();
    assert_eq!(reader.read(events(reader.client.clone(), POLICY)), [Err(Code::Unavailable)]);
}

#[test]
fn a_permanent_status_ends_it() {
    let reader = Reader::new();
    let compacted = |_| stream::iter([Err(Status::out_of_range("compacted"))]).boxed();
    let server = Process::start(reader.address, compacted);
    assert_eq!(reader.read(events(reader.client.clone(), POLICY)), [Err(Code::OutOfRange)]);
    assert_eq!(server.cursors(), [0]);
}

#[test]
fn a_clean_end_can_be_a_failure() {
    let reader = Reader::new();
    let server = Process::start(reader.address, |from| numbered(from..(from + 2).min(3)));
    let read = reader.read(endless_events(reader.client.clone(), POLICY));
    assert_eq!(read, [Ok(0), Ok(1), Ok(2), Err(Code::Unavailable)]);
    assert_eq!(server.cursors(), [0, 2, 3, 3, 3, 3]);
}
