//! No item is lost or repeated.

use std::pin::pin;

use futures_util::StreamExt;
use futures_util::stream::FusedStream;
use rand::RngExt;
use retry_core::stream::resume;

use crate::feed::Step::{self, Cut, Next, Pause};
use crate::feed::{Feed, POLICY, advance, all, items};
use crate::support::random::seeded;
use crate::support::{Failed, ms, sleep_ms};

/// A feed that is cut 1,000 times, never more than twice at one place, and its number of items.
fn often_cut(seed: u64) -> (Feed, u32) {
    let (mut rng, mut total) = (seeded(seed), 0);
    let mut script = Vec::from_iter((0..1_000).map(|connection| {
        let count = rng.random_range(connection % 2..6);
        total += count;
        let mut steps: Vec<Step> =
            (0..count).flat_map(|_| [Pause(rng.random_range(0..20)), Next]).collect();
        steps.push(Cut);
        steps
    }));
    script.push(vec![Next]);
    (Feed::new(&Vec::from_iter(script.iter().map(Vec::as_slice))), total + 1)
}

#[tokio::test(start_paused = true)]
async fn through_a_thousand_cuts() {
    for seed in 0..5 {
        let (feed, total) = often_cut(seed);
        assert_eq!(all(resume(POLICY, 0, |from| feed.open(from), advance)).await, items(total));
        assert_eq!(feed.openings.calls(), 1_001);
    }
}

#[tokio::test(start_paused = true)]
async fn when_select_drops_next_during_openings_items_and_waits() {
    let ((feed, total), mut rng) = (often_cut(7), seeded(8));
    let open = async |from| {
        sleep_ms(15).await;
        feed.open(from).await
    };
    let mut stream = pin!(resume(POLICY, 0, open, advance).idle_timeout(ms(30)));
    let (mut seen, mut drops) = (Vec::new(), 0);
    while !stream.is_terminated() {
        tokio::select! {
            biased;
            item = stream.next() => seen.extend(item),
            () = sleep_ms(rng.random_range(1..25)) => drops += 1,
        }
    }
    assert_eq!((seen, feed.openings.calls()), (items(total), 1_001));
    assert!(drops > 5_000, "{drops}");
}

#[tokio::test(start_paused = true)]
async fn it_opens_at_the_first_poll_and_a_clean_end_is_the_end() {
    let feed = Feed::new(&[&[Cut], &[Next]]);
    let policy = POLICY.max_elapsed_ms(150);
    let mut stream = pin!(resume(policy, 0, |from| feed.open(from), advance));
    sleep_ms(1_000).await;
    assert_eq!(feed.openings.calls(), 0);
    assert_eq!(all(&mut stream).await, items(1));
    assert_eq!((stream.next().await, feed.openings.calls()), (None, 2));
}

#[tokio::test(start_paused = true)]
async fn a_clean_end_can_be_made_a_failure() {
    const ENDED: Failed = Failed(99);
    let feed = Feed::new(&[&[Next, Next], &[Next], &[]]);
    let open =
        async |from| Ok(feed.open(from).await?.chain(futures_util::stream::iter([Err(ENDED)])));
    let mut seen = all(resume(POLICY, 0, open, advance)).await;
    assert_eq!((seen.pop(), seen), (Some(Err(ENDED)), items(3)));
    assert_eq!(*feed.cursors.lock().unwrap(), [0, 2, 3, 3, 3]);
}
