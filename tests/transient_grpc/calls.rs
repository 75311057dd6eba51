//! Statuses, timeouts and lost connections, against a tonic server.

use std::error::Error;
use std::future::{pending, ready};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Context;
use retry_core::testing::Scope;
use retry_core::{Jitter, Policy, Rejected, TimedOut, Verdict, retry, transient};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Notify;
use tonic::transport::{Channel, Endpoint, Uri};
use tonic::{Code, Request, Status};

use crate::echo_service;

pub const SCHEDULED: Duration = Duration::from_millis(5);
const TWICE: Policy = Policy::new().tries(2).base(SCHEDULED).jitter(Jitter::None);

pub fn hello() -> Request<String> {
    Request::new("hello".to_owned())
}

#[retry(policy = TWICE, when = transient)]
async fn echo(channel: &Channel) -> Result<String, Status> {
    echo_service::call(channel, hello()).await
}

fn endpoint(address: SocketAddr) -> Endpoint {
    Endpoint::from_shared(format!("http://{address}")).unwrap()
}

/// Refuses connections until `listen` is called.
pub fn reserved_port() -> (TcpSocket, Endpoint) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let endpoint = endpoint(socket.local_addr().unwrap());
    (socket, endpoint)
}

fn silent_server() -> Endpoint {
    let (socket, endpoint) = reserved_port();
    tokio::spawn(echo_service::serve(socket.listen(8).unwrap(), |_| pending()));
    endpoint
}

/// The wait before the retry, if any, against a server whose first reply is this status.
async fn wait_after(code: Code, pushback: Option<&str>) -> Option<Duration> {
    let mut status = Status::new(code, "on cue");
    if let Some(pushback) = pushback {
        status.metadata_mut().insert("grpc-retry-pushback-ms", pushback.parse().unwrap());
    }
    wait_after_status(status).await
}

pub async fn wait_after_status(status: Status) -> Option<Duration> {
    let code = status.code();
    let (socket, endpoint) = reserved_port();
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    tokio::spawn(echo_service::serve(socket.listen(8).unwrap(), move |text| {
        let is_first = counter.fetch_add(1, Ordering::Relaxed) == 0;
        ready(if is_first { Err(status.clone()) } else { Ok(text) })
    }));

    let (result, retries) = Scope::new().run(echo(&endpoint.connect_lazy())).await;

    let expected = if retries.is_empty() { Err(code) } else { Ok("hello".to_owned()) };
    assert_eq!(result.map_err(|status| status.code()), expected);
    assert_eq!(calls.load(Ordering::Relaxed), retries.len() + 1);
    retries.first().map(|retry| retry.wait)
}

#[tokio::test]
async fn two_codes_are_retried_and_the_rest_sent_once() {
    for code in (1..=16).map(Code::from_i32) {
        let retried = matches!(code, Code::Unavailable | Code::DeadlineExceeded);
        assert_eq!(wait_after(code, None).await, retried.then_some(SCHEDULED), "{code:?}");
    }
}

#[tokio::test]
async fn a_pushback_sets_the_wait() {
    for code in [Code::Unavailable, Code::DeadlineExceeded, Code::ResourceExhausted] {
        assert_eq!(wait_after(code, Some("1500")).await, Some(Duration::from_millis(1500)));
        assert_eq!(wait_after(code, Some("0")).await, Some(SCHEDULED));
    }
}

#[tokio::test]
async fn a_negative_malformed_or_endless_pushback_ends_the_call() {
    for pushback in ["-1", "soon", "", "1.5", "99999999999999999999999999"] {
        assert_eq!(wait_after(Code::Unavailable, Some(pushback)).await, None, "{pushback}");
    }
}

#[tokio::test]
async fn a_pushback_does_not_make_a_permanent_code_worth_retrying() {
    assert_eq!(wait_after(Code::InvalidArgument, Some("10")).await, None);
}

type Late = Mutex<Option<TcpSocket>>;

fn start(socket: &Late) {
    let listener = socket.lock().unwrap().take().unwrap().listen(8).unwrap();
    tokio::spawn(echo_service::serve(listener, |text| ready(Ok(text))));
}

#[tokio::test]
async fn a_lazy_channel_reaches_a_server_that_starts_late() {
    #[retry(when = transient, on_retry = |_, _| start(late))]
    async fn call(channel: &Channel, late: &Late) -> Result<String, Status> {
        echo_service::call(channel, hello()).await
    }
    let (socket, endpoint) = reserved_port();

    let (result, retries) =
        Scope::new().run(call(&endpoint.connect_lazy(), &Mutex::new(Some(socket)))).await;
    assert_eq!((result.unwrap().as_str(), retries.len()), ("hello", 1));
}

#[tokio::test]
async fn connecting_reaches_a_server_that_starts_late() {
    #[retry(when = transient, on_retry = |_, _| start(late))]
    async fn call(endpoint: &Endpoint, late: &Late) -> anyhow::Result<String> {
        let channel = endpoint.connect().await.context("connect")?;
        echo_service::call(&channel, hello()).await.context("echo")
    }
    let (socket, endpoint) = reserved_port();

    let (result, retries) = Scope::new().run(call(&endpoint, &Mutex::new(Some(socket)))).await;
    assert_eq!((result.unwrap().as_str(), retries.len()), ("hello", 1));
}

#[tokio::test]
async fn a_failed_connector_is_retried_unless_it_reports_bad_data() {
    use std::io::{Error as IoError, ErrorKind};
    let (_port, endpoint) = reserved_port();
    // rustls reports a bad certificate as `InvalidData`.
    for (kind, expected) in
        [(ErrorKind::Other, Verdict::Retry), (ErrorKind::InvalidData, Verdict::Stop)]
    {
        let connector = tower::service_fn(move |_: Uri| {
            ready(Err::<hyper_util::rt::TokioIo<tokio::net::TcpStream>, _>(IoError::from(kind)))
        });
        let error = endpoint.connect_with_connector(connector).await.unwrap_err();
        assert_eq!(transient(&error as &dyn Error), expected);

        let channel = endpoint.connect_with_connector_lazy(connector);
        let status = echo_service::call(&channel, hello()).await.unwrap_err();
        assert_eq!((status.code(), transient(&status)), (Code::Unavailable, expected));
    }
}

#[tokio::test]
async fn a_server_that_dies_mid_call_is_retried() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let channel = endpoint(listener.local_addr().unwrap()).connect_lazy();
    let listener = listener.into_std().unwrap();
    // Dropping the server's runtime closes its connections, as the end of its process would.
    std::thread::spawn(|| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let called = Arc::new(Notify::new());
            let signal = called.clone();
            tokio::spawn(echo_service::serve(
                TcpListener::from_std(listener).unwrap(),
                move |_| {
                    signal.notify_one();
                    pending()
                },
            ));
            called.notified().await;
        });
    });

    let status = echo_service::call(&channel, hello()).await.unwrap_err();
    assert_ne!(status.code(), Code::Unavailable);
    assert_eq!(transient(&status), Verdict::Retry, "{status:?}");
}

#[tokio::test]
async fn the_channels_timeout_is_retried() {
    let channel = silent_server().timeout(Duration::from_millis(20)).connect_lazy();

    let (result, retries) = Scope::new().run(echo(&channel)).await;
    assert_eq!((result.unwrap_err().code(), retries.len()), (Code::Cancelled, 1));
}

#[tokio::test]
async fn a_requests_timeout_is_retried_whichever_side_notices_first() {
    let mut request = hello();
    request.set_timeout(Duration::from_millis(20));
    let status = echo_service::call(&silent_server().connect_lazy(), request).await.unwrap_err();
    assert_eq!((status.code(), transient(&status)), (Code::Cancelled, Verdict::Retry));

    let as_the_server_sends_it = Status::new(status.code(), status.message());
    assert_eq!(transient(&as_the_server_sends_it), Verdict::Retry);
}

#[tokio::test]
async fn the_attributes_timeout_is_retried_as_deadline_exceeded() {
    #[retry(when = transient, timeout_ms = 20)]
    async fn call(channel: &Channel) -> Result<String, Status> {
        echo_service::call(channel, hello()).await
    }

    let (result, retries) = Scope::new().run(call(&silent_server().connect_lazy())).await;
    let status = result.unwrap_err();
    assert_eq!((status.code(), retries.len()), (Code::DeadlineExceeded, 2));
    assert!(status.source().unwrap().is::<TimedOut>());
}

#[test]
fn a_call_that_was_never_sent_is_unavailable_but_permanent() {
    let status = Status::from(Rejected);
    assert_eq!((status.code(), transient(&status)), (Code::Unavailable, Verdict::Stop));
    assert_eq!(transient(&Status::from_error(Box::new(Rejected))), Verdict::Stop);
}
