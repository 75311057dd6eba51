//! The ways to read one source.

use std::hint::black_box;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::stream::{Stream, StreamExt, unfold};
use retry_core::{Policy, TimedOut, stream};

pub type Items = Pin<Box<dyn Stream<Item = io::Result<u64>>>>;

/// When the source has its next item.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    AtOnce,
    SecondPoll,
}

pub struct Contender {
    pub name: &'static str,
    pub build: fn(Arrival) -> Items,
}

const IDLE: Duration = Duration::from_secs(30);

pub const ALL: [Contender; 5] = [
    Contender { name: "bare stream", build: |arrival| Box::pin(Source::new(0, arrival)) },
    Contender { name: "`resume`", build: |arrival| resumed(arrival, Duration::ZERO) },
    Contender { name: "hand-written `unfold`", build: by_hand::<false> },
    Contender { name: "`resume` with `idle_timeout`", build: |arrival| resumed(arrival, IDLE) },
    Contender { name: "hand-written `unfold` with `timeout`", build: by_hand::<true> },
];

/// Counts upwards.
struct Source {
    next: u64,
    arrival: Arrival,
    has_suspended: bool,
}

impl Source {
    fn new(next: u64, arrival: Arrival) -> Self {
        Self { next, arrival, has_suspended: false }
    }
}

impl Stream for Source {
    type Item = io::Result<u64>;

    /// The reader polls again without a wake.
    #[inline(never)]
    fn poll_next(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.has_suspended ^= self.arrival == Arrival::SecondPoll;
        if self.has_suspended {
            return Poll::Pending;
        }
        self.next += 1;
        black_box(Poll::Ready(Some(Ok(self.next - 1))))
    }
}

async fn open(from: u64, arrival: Arrival) -> io::Result<Source> {
    black_box(Ok(Source::new(from, arrival)))
}

fn resumed(arrival: Arrival, idle: Duration) -> Items {
    let open = move |from| open(from, arrival);
    Box::pin(stream::resume(Policy::new(), 0, open, |from, id| *from = id + 1).idle_timeout(idle))
}

/// Three tries with a doubling wait, which an item starts afresh.
fn by_hand<const HAS_TIMEOUT: bool>(arrival: Arrival) -> Items {
    Box::pin(unfold(Some((0, None)), move |state| async move {
        let (from, mut source): (u64, Option<Source>) = state?;
        let mut failures = 0;
        loop {
            let next = async {
                let source = match &mut source {
                    Some(source) => source,
                    None => source.insert(open(from, arrival).await?),
                };
                source.next().await.transpose()
            };
            let next = match HAS_TIMEOUT {
                true => {
                    tokio::time::timeout(IDLE, next).await.unwrap_or_else(|_| Err(TimedOut.into()))
                }
                false => next.await,
            };
            match next.transpose()? {
                Ok(id) => return Some((Ok(id), Some((id + 1, source)))),
                Err(error) if failures == 2 => return Some((Err(error), None)),
                Err(_) => source = None,
            }
            tokio::time::sleep(Duration::from_millis(100 << failures)).await;
            failures += 1;
        }
    }))
}
