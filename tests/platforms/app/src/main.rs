//! Uses the main keys with no dependency besides retry-core and tokio.

use std::future::pending;
use std::io::{self, ErrorKind};
use std::time::Duration;

use retry_core::{Breaker, Budget, Hedge, Policy, Reason, Throttle, retry, retrying, transient};

const QUICK: Policy = Policy::new().tries(4).base(Duration::from_millis(1));
static BUDGET: Budget = Budget::new(0.1, 20);
static THROTTLE: Throttle = Throttle::new();
static BREAKER: Breaker = Breaker::new();
static HEDGE: Hedge = Hedge::new(0.05);

#[retry(tries = 4, backoff = "exp", base_ms = 3, jitter_ms = 2, attempt = n)]
async fn third_time_lucky() -> io::Result<u32> {
    if n < 3 { Err(ErrorKind::ConnectionRefused.into()) } else { Ok(n) }
}

#[derive(Default)]
struct Client {
    timeouts: u32,
    reconnects: u32,
}

impl Client {
    /// The first attempt hangs.
    #[retry(
        policy = QUICK,
        when = |error| error.kind() == ErrorKind::TimedOut,
        timeout_ms = 5,
        deadline_ms = 60_000,
        cancel = pending::<()>(),
        budget = &BUDGET,
        on_retry = async |_, _| self.reconnect().await,
        on_timeout = || self.timeouts += 1,
        clone(batch),
        keep(self),
        share_tries,
        log_error,
    )]
    async fn send(&mut self, batch: Vec<u8>) -> io::Result<Vec<u8>> {
        if self.reconnects == 0 {
            pending::<()>().await;
        }
        Ok(batch)
    }

    async fn reconnect(&mut self) {
        self.reconnects += 1;
    }
}

#[retry(
    blocking,
    policy = QUICK,
    max_elapsed_ms = 60_000,
    when = |_| true,
    when_ok = |status| *status == 503,
    give_up = |_, info| Err((info.attempts, info.reason)),
)]
fn always_unavailable() -> Result<u16, (u32, Reason)> {
    Ok(503)
}

#[retry(
    policy = QUICK,
    when = transient,
    throttle = &THROTTLE,
    breaker = &BREAKER,
    hedge = &HEDGE,
    attempt = n,
)]
async fn guarded() -> io::Result<u32> {
    if n == 1 { Err(ErrorKind::ConnectionReset.into()) } else { Ok(n) }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    assert_eq!(third_time_lucky().await?, 3);

    let mut client = Client::default();
    assert_eq!(client.send(vec![7]).await?, [7]);
    assert_eq!((client.timeouts, client.reconnects, BUDGET.available()), (1, 1, 19));

    assert_eq!(always_unavailable(), Err((4, Reason::Exhausted)));

    let mut replies = [None, Some(7)].into_iter();
    assert_eq!(QUICK.run(|| std::future::ready(replies.next().flatten())).await, Some(7));

    let mut received = Vec::new();
    let download =
        retrying!(tries = 2, base_ms = 1, keep(received), progress = received.len(), async {
            received.push(7);
            (received.len() == 5).then_some(())
        });
    assert_eq!((download.await, received.len()), (Some(()), 5));

    assert_eq!(guarded().await?, 2);
    assert!(QUICK.attempts().failed(true).is_ok());

    println!("every call was retried as expected");
    Ok(())
}
