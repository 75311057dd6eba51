//! `idle_timeout`.

use std::future::pending;
use std::pin::pin;

use futures_util::{FutureExt, StreamExt};
use retry_core::stream::resume;
use tokio::time::timeout;

use crate::feed::Step::{Next, Pause};
use crate::feed::{Feed, Message, POLICY, advance, all, items};
use crate::support::{TIMED_OUT, ms, sleep_ms};

const HOUR: u64 = 3_600_000;

#[tokio::test(start_paused = true)]
async fn the_limit_is_for_each_item() {
    let steady = [Pause(900), Next, Pause(900), Next, Pause(900), Next, Pause(HOUR)];
    let feed = Feed::new(&[&steady, &[Next]]);
    let stream = resume(POLICY, 0, |from| feed.open(from), advance).idle_timeout(ms(1_000));
    assert_eq!(all(stream).await, items(4));
    assert_eq!(feed.openings.gaps(), [2_700 + 1_000 + 100]);
}

#[tokio::test(start_paused = true)]
async fn and_for_each_opening_but_not_for_a_wait() {
    let feed = Feed::new(&[&[]]);
    let open = async |from| (feed.open(from).await, pending::<()>().await).0;
    let stream = resume(POLICY, 0, open, advance).idle_timeout(ms(150));
    assert_eq!(all(stream).await, [Err(TIMED_OUT)]);
    assert_eq!(feed.openings.gaps(), [250, 350, 550]);
}

#[tokio::test(start_paused = true)]
async fn when_judges_it() {
    let feed = Feed::new(&[&[Pause(HOUR)]]);
    let stream = resume(POLICY, 0, |from| feed.open(from), advance)
        .idle_timeout(ms(150))
        .when(|error| *error != TIMED_OUT);
    assert_eq!((all(stream).await, feed.openings.age()), (vec![Err(TIMED_OUT)], 150));
}

#[tokio::test(start_paused = true)]
async fn silence_is_never_healthy() {
    let feed = Feed::new(&[&[Pause(HOUR)]]);
    let policy = POLICY.reset_after_ms(10);
    let stream = resume(policy, 0, |from| feed.open(from), advance).idle_timeout(ms(1_000));
    assert_eq!(all(stream).await, [Err(TIMED_OUT)]);
    assert_eq!(feed.openings.gaps(), [1_100, 1_200, 1_400]);
}

#[tokio::test(start_paused = true)]
async fn zero_and_the_longest_are_no_limit() {
    for limit in [ms(0), std::time::Duration::MAX] {
        let feed = Feed::new(&[&[Pause(HOUR), Next]]);
        let stream = resume(POLICY, 0, |from| feed.open(from), advance).idle_timeout(limit);
        assert_eq!(all(stream).await, items(1));
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_reader_is_not_an_idle_server() {
    let feed = Feed::new(&[&[Pause(900), Next, Pause(900), Next, Pause(900), Next]]);
    let stream = resume(POLICY, 0, |from| feed.open(from), advance).idle_timeout(ms(1_000));
    let slowly = stream.then(async |item| (sleep_ms(HOUR).await, item).1);
    assert_eq!((all(slowly).await, feed.openings.calls()), (items(3), 1));
}

#[tokio::test(start_paused = true)]
async fn nor_is_one_that_leaves_a_pending_next() {
    // The second pause, like the second step of a handshake, begins only when it is polled.
    let feed = Feed::new(&[&[Pause(300), Pause(300), Next]]);
    let mut stream =
        pin!(resume(POLICY, 0, |from| feed.open(from), advance).idle_timeout(ms(1_000)));
    assert_eq!(stream.next().now_or_never(), None);
    sleep_ms(HOUR).await;
    assert_eq!((stream.next().await, feed.openings.calls()), (Some(Ok(Message::Item(0))), 1));
}

#[tokio::test(start_paused = true)]
async fn dropping_next_does_not_hide_a_dead_server() {
    let once = POLICY.tries(1);
    let feed = Feed::new(&[&[Pause(HOUR)]]);
    let mut stream = pin!(resume(once, 0, |from| feed.open(from), advance).idle_timeout(ms(1_000)));
    while timeout(ms(7), stream.next()).await.is_err() {}
    assert_eq!(feed.openings.age(), 1_000);

    let feed = Feed::new(&[&[Pause(HOUR)]]);
    let mut stream = pin!(resume(once, 0, |from| feed.open(from), advance).idle_timeout(ms(1_000)));
    while stream.next().now_or_never().is_none() {
        sleep_ms(700).await;
    }
    assert_eq!(feed.openings.age(), 2_800);
}
