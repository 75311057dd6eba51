//! When it waits, starts afresh and gives up.

use std::pin::pin;

use futures_util::StreamExt;
use futures_util::stream::{self, FusedStream};
use retry_core::Verdict;
use retry_core::stream::resume;
use retry_core::testing::Scope;

use crate::feed::Step::{Cut, Greet, Next, Pause};
use crate::feed::{Feed, Message, POLICY, advance, all, items};
use crate::support::{Failed, Job, ms};

#[tokio::test(start_paused = true)]
async fn a_server_that_only_greets_gets_the_backoff_and_then_the_error() {
    let feed = Feed::new(&[&[Greet, Cut]]);
    let mut stream = pin!(resume(POLICY, 0, |from| feed.open(from), advance));
    let mut seen = all(stream.by_ref().take(5)).await;
    assert_eq!(seen.pop(), Some(Err(Failed(4))));
    assert!(seen.iter().all(|message| *message == Ok(Message::Greeting)));
    assert!(stream.is_terminated());
    assert_eq!((stream.next().await, feed.openings.gaps()), (None, vec![100, 200, 400]));
}

#[tokio::test(start_paused = true)]
async fn failed_openings_use_tries() {
    let job = Job::down();
    let open = async |()| job.call().map(|_| stream::empty::<Result<(), _>>());
    assert_eq!(all(resume(POLICY, (), open, |(), ()| {})).await, [Err(Failed(4))]);
    assert_eq!(job.gaps(), [100, 200, 400]);
}

#[tokio::test(start_paused = true)]
async fn a_moved_cursor_starts_the_tries_and_max_elapsed_afresh() {
    let feed = Feed::new(&[&[Cut], &[Cut], &[Next, Pause(5_000), Cut], &[Cut]]);
    let seen = all(resume(POLICY.max_elapsed_ms(350), 0, |from| feed.open(from), advance)).await;
    assert_eq!(seen, [Ok(Message::Item(0)), Err(Failed(5))]);
    assert_eq!(feed.openings.gaps(), [100, 200, 5_100, 200]);
}

#[tokio::test(start_paused = true)]
async fn so_does_reset_after_for_a_quiet_connection() {
    let feed = Feed::new(&[&[Cut], &[Cut], &[Pause(5_000), Cut], &[Cut], &[]]);
    let seen = all(resume(POLICY.reset_after_ms(1_000), 0, |from| feed.open(from), advance)).await;
    assert_eq!((seen, feed.openings.gaps()), (vec![], vec![100, 200, 5_100, 200]));
}

#[tokio::test(start_paused = true)]
async fn when_gives_hints_and_stops_even_after_progress() {
    let feed = Feed::new(&[&[Cut], &[Next, Cut]]);
    let stream = resume(POLICY, 0, |from| feed.open(from), advance)
        .when(|error| if error.0 == 1 { Verdict::After(ms(7_000)) } else { Verdict::Stop });
    assert_eq!(all(stream).await, [Ok(Message::Item(0)), Err(Failed(2))]);
    assert_eq!(feed.openings.gaps(), [7_000]);
}

#[tokio::test(start_paused = true)]
async fn a_scope_skips_and_records_the_waits() {
    let feed = Feed::new(&[&[Cut], &[Cut], &[Next]]);
    let (seen, retries) =
        Scope::new().run(all(resume(POLICY, 0, |from| feed.open(from), advance))).await;
    assert_eq!((seen, feed.openings.gaps()), (items(1), vec![0, 0]));
    assert!(retries.iter().map(|retry| retry.wait).eq([ms(100), ms(200)]));
    assert_eq!(retries[0].function, "stream::tries::a_scope_skips_and_records_the_waits");
}

#[tokio::test(start_paused = true)]
async fn zero_waits_yield_to_the_task() {
    let feed = Feed::new(&[&[Cut]]);
    let mut stream =
        pin!(resume(POLICY.unlimited().base_ms(0), 0, |from| feed.open(from), advance));
    assert!(futures_util::poll!(stream.next()).is_pending());
    assert_eq!(feed.openings.calls(), 1);
}
