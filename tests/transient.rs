//! `when = transient` on I/O errors, chains of causes and a user's own types.

use std::error::Error;
use std::io::{self, ErrorKind, Read};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use retry_core::testing::Scope;
use retry_core::{Policy, Rejected, TimedOut, Transient, Verdict, retry, transient};
use tokio::net::TcpSocket;

#[derive(Debug, thiserror::Error)]
enum StoreError {
    #[error("the store is out of reach")]
    Network(#[from] io::Error),
    #[error("the store is out of reach")]
    Shared(#[source] Arc<io::Error>),
    #[error("the store is busy")]
    Busy,
    #[error("no such key")]
    NoSuchKey,
}

impl Transient for StoreError {
    fn verdict(&self) -> Verdict {
        match self {
            Self::Network(error) => transient(error),
            Self::Shared(error) => transient(error),
            Self::Busy => Verdict::After(Duration::from_secs(9)),
            Self::NoSuchKey => Verdict::Stop,
        }
    }
}

/// Holds a port without listening on it.
fn refusing_port() -> (TcpSocket, SocketAddr) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    (socket, address)
}

fn attempts<T, E: Transient>(operation: impl Fn() -> Result<T, E>) -> usize {
    #[retry(blocking, when = transient)]
    fn call<T, E: Transient>(operation: &impl Fn() -> Result<T, E>) -> Result<T, E> {
        operation()
    }
    let (result, retries) = Scope::new().run_blocking(|| call(&operation));
    assert!(result.is_err());
    retries.len() + 1
}

fn tells_a_refusal_from_a_missing_file<E: Transient + From<io::Error>>() {
    let (_port, address) = refusing_port();
    assert_eq!(attempts(|| TcpStream::connect(address).map_err(E::from)), 3);
    assert_eq!(attempts(|| std::fs::read("no/such/file").map_err(E::from)), 1);
}

#[test]
fn each_error_type_tells_a_refusal_from_a_missing_file() {
    tells_a_refusal_from_a_missing_file::<io::Error>();
    tells_a_refusal_from_a_missing_file::<Box<dyn Error>>();
    tells_a_refusal_from_a_missing_file::<Box<dyn Error + Send + Sync>>();
    tells_a_refusal_from_a_missing_file::<StoreError>();
    #[cfg(feature = "anyhow")]
    tells_a_refusal_from_a_missing_file::<anyhow::Error>();
}

#[test]
fn a_read_that_times_out_or_ends_early_is_retried() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let peer = listener.accept().unwrap();
    client.set_read_timeout(Some(Duration::from_millis(1))).unwrap();

    assert_eq!(attempts(|| (&client).read_exact(&mut [0])), 3);
    drop(peer);
    assert_eq!(attempts(|| (&client).read_exact(&mut [0])), 3);
}

#[test]
fn io_errors_go_by_kind() {
    use ErrorKind::*;
    let connection = [ConnectionRefused, ConnectionReset, ConnectionAborted, NotConnected];
    let network = [AddrNotAvailable, HostUnreachable, NetworkUnreachable, NetworkDown];
    let transfer = [BrokenPipe, UnexpectedEof, TimedOut, WouldBlock, Interrupted];
    for kind in connection.into_iter().chain(network).chain(transfer) {
        assert_eq!(transient(&io::Error::from(kind)), Verdict::Retry, "{kind}");
    }
    for kind in [NotFound, PermissionDenied, InvalidInput, InvalidData, StorageFull, Other] {
        assert_eq!(transient(&io::Error::from(kind)), Verdict::Stop, "{kind}");
    }
}

#[test]
fn a_failed_lookup_is_retried_and_a_bad_address_is_not() {
    // Too long for a DNS label, so no query leaves the machine.
    let name = "x".repeat(64);
    assert_eq!(attempts(|| TcpStream::connect((&*name, 80))), 3);
    assert_eq!(attempts(|| TcpStream::connect("no port")), 1);
}

#[cfg(unix)]
#[test]
fn system_errors_with_no_kind_go_by_their_code() {
    use libc::{EADDRNOTAVAIL, EBADF, EHOSTDOWN, EIO, EMFILE, ENETRESET, ENFILE, ENOBUFS};
    let verdict = |code| transient(&io::Error::from_raw_os_error(code));
    let passing = [EADDRNOTAVAIL, EHOSTDOWN, ENETRESET, ENOBUFS, EMFILE, ENFILE];
    assert_eq!(passing.map(verdict), [Verdict::Retry; 6]);
    // The last is a failed lookup only on Windows.
    assert_eq!([EBADF, EIO, 11_001].map(verdict), [Verdict::Stop; 3]);
}

#[test]
fn a_shared_source_is_judged_as_the_error_inside() {
    #[derive(Debug, thiserror::Error)]
    #[error("the cached load failed")]
    struct Cached(#[source] Arc<dyn Error + Send + Sync>);

    let verdict = |kind| transient(&Cached(Arc::new(io::Error::from(kind))) as &dyn Error);
    assert_eq!(verdict(ErrorKind::ConnectionReset), Verdict::Retry);
    assert_eq!(verdict(ErrorKind::NotFound), Verdict::Stop);
}

#[cfg(feature = "anyhow")]
#[test]
fn a_box_inside_anyhow_is_judged_as_the_error_inside() {
    let boxed = || Box::<dyn Error + Send + Sync>::from(TimedOut);
    for error in [anyhow::anyhow!(boxed()), anyhow::Error::from_boxed(boxed())] {
        assert_eq!(transient(&error), Verdict::Retry);
        assert_eq!(transient(&error.context("load")), Verdict::Retry);
    }
}

#[test]
fn anyhow_inside_a_box_hides_its_error_unless_it_is_reallocated() {
    let error = || anyhow::Error::new(TimedOut);
    assert_eq!(transient(&error().into_boxed_dyn_error()), Verdict::Stop);
    let reallocated = error().reallocate_into_boxed_dyn_error_without_backtrace();
    assert_eq!(transient(&reallocated), Verdict::Retry);
}

#[test]
fn a_call_that_was_never_sent_is_permanent_whatever_wraps_it() {
    assert_eq!(transient(&Rejected), Verdict::Stop);
    assert_eq!(transient(&io::Error::from(Rejected)), Verdict::Stop);
    let wrapped = io::Error::new(ErrorKind::TimedOut, StoreError::Network(Rejected.into()));
    assert_eq!(transient(&wrapped), Verdict::Stop);
}

#[test]
fn causes_are_found_under_wrappers() {
    let reset = || io::Error::from(ErrorKind::ConnectionReset);
    let wrapped: [Box<dyn Error + Send>; 5] = [
        Box::new(StoreError::Network(reset())),
        Box::new(StoreError::Shared(Arc::new(reset()))),
        Box::new(Box::new(reset())),
        Box::new(io::Error::other(io::Error::other(reset()))),
        Box::new(io::Error::other(StoreError::Network(io::Error::other(TimedOut)))),
    ];
    for error in wrapped {
        assert_eq!(transient(&error), Verdict::Retry, "{error:?}");
    }
}

#[test]
fn the_outermost_recognised_error_decides() {
    let nest = |outer, inner| io::Error::new(outer, io::Error::from(inner));
    assert_eq!(transient(&nest(ErrorKind::InvalidData, ErrorKind::UnexpectedEof)), Verdict::Stop);
    assert_eq!(transient(&nest(ErrorKind::BrokenPipe, ErrorKind::NotFound)), Verdict::Retry);
}

#[test]
fn what_is_not_recognised_is_permanent() {
    assert_eq!(attempts(|| Err::<(), Box<dyn Error>>("connection reset".into())), 1);
    assert_eq!(attempts(|| Err::<(), Box<dyn Error>>(StoreError::Busy.into())), 1);
}

#[cfg(feature = "anyhow")]
#[test]
fn anyhow_context_does_not_hide_the_cause() {
    use anyhow::Context;
    let (_port, address) = refusing_port();
    assert_eq!(attempts(|| TcpStream::connect(address).context("dial").context("sync")), 3);
    assert_eq!(attempts(|| std::fs::read("no/such/file").context("load")), 1);
}

#[tokio::test(start_paused = true)]
async fn timeouts_are_retried() {
    #[retry(when = transient, timeout_ms = 10)]
    async fn limited_by_the_attribute() -> Result<(), Box<dyn Error>> {
        std::future::pending().await
    }
    #[retry(when = transient)]
    async fn limited_by_tokio() -> Result<(), Box<dyn Error>> {
        Ok(tokio::time::timeout(Duration::from_millis(10), std::future::pending()).await?)
    }
    assert_eq!(Scope::new().run(limited_by_the_attribute()).await.1.len(), 2);
    assert_eq!(Scope::new().run(limited_by_tokio()).await.1.len(), 2);
}

#[tokio::test]
async fn the_closure_form_obeys_a_users_own_verdicts() {
    let mut errors = [StoreError::Busy, StoreError::NoSuchKey].into_iter();
    let operation = || std::future::ready(Err::<(), _>(errors.next().unwrap()));

    let (result, retries) = Scope::new().run(Policy::new().run_when(operation, transient)).await;

    assert!(matches!(result, Err(StoreError::NoSuchKey)));
    assert!(retries.iter().map(|retry| retry.wait.as_secs()).eq([9]));
}
