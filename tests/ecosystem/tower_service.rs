//! A tower `Service` that retries the one inside it.

use std::future::{Ready, ready};
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use retry_core::{Policy, Transient, retry, transient};
use tower::{Service, ServiceExt};

/// Every request through it must be safe to repeat.
#[derive(Clone)]
struct Retry<S> {
    inner: S,
    policy: Policy,
}

impl<S, Request> Service<Request> for Retry<S>
where
    S: Service<Request, Response: Send, Error: Transient + Send, Future: Send>,
    S: Clone + Send + 'static,
    Request: Clone + Send + 'static,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<S::Response, S::Error>>;

    /// Each attempt waits for its own clone to be ready, so no capacity is held during a wait.
    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        Box::pin(send(self.inner.clone(), request, self.policy))
    }
}

/// It owns its arguments. `retrying!` would borrow them, and so need them to be `Sync`.
#[retry(policy = policy, when = transient, clone(inner, request))]
async fn send<S, Request>(
    inner: S,
    request: Request,
    policy: Policy,
) -> Result<S::Response, S::Error>
where
    S: Service<Request, Error: Transient> + Clone,
    Request: Clone,
{
    inner.oneshot(request).await
}

/// Panics if it is called before it is ready, as tower's own services may.
#[derive(Clone)]
struct Flaky {
    is_ready: bool,
    failures: Arc<Mutex<Vec<ErrorKind>>>,
}

impl Service<String> for Flaky {
    type Response = String;
    type Error = io::Error;
    type Future = Ready<io::Result<String>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.is_ready = true;
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: String) -> Self::Future {
        assert!(std::mem::take(&mut self.is_ready), "called before it was ready");
        let failure = self.failures.lock().unwrap().pop();
        ready(failure.map_or(Ok(request), |kind| Err(kind.into())))
    }
}

async fn echo_after(failures: Vec<ErrorKind>) -> Result<String, ErrorKind> {
    let inner = Flaky { is_ready: false, failures: Arc::new(failures.into()) };
    let call = Retry { inner, policy: Policy::new().tries(3) }.oneshot("hello".to_owned());
    tokio::spawn(call).await.unwrap().map_err(|error| error.kind())
}

#[tokio::test(start_paused = true)]
async fn each_attempt_gets_the_whole_request_and_a_ready_service() {
    assert_eq!(echo_after(vec![ErrorKind::BrokenPipe; 2]).await.unwrap(), "hello");
}

#[tokio::test(start_paused = true)]
async fn a_permanent_error_or_the_last_one_is_returned() {
    assert_eq!(echo_after(vec![ErrorKind::NotFound]).await, Err(ErrorKind::NotFound));
    assert_eq!(echo_after(vec![ErrorKind::BrokenPipe; 3]).await, Err(ErrorKind::BrokenPipe));
}
