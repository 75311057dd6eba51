//! What it logs.

use std::fs::{self, File};
use std::path::Path;

use retry_core::stream::resume;

use crate::feed::Step::{Cut, Greet, Next};
use crate::feed::{Feed, POLICY, advance, all};

async fn watch(feed: Feed) {
    all(resume(POLICY.tries(3), 0, |from| feed.open(from), advance)).await;
}

#[tokio::test(start_paused = true)]
async fn retries_recoveries_and_giving_up_bear_the_callers_name() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stream-events.log");
    let subscriber = tracing_subscriber::fmt().without_time().with_ansi(false);
    let subscriber = subscriber.with_writer(File::create(&path).unwrap()).finish();
    // A call site that another thread's test reached first would stay off for a local subscriber.
    tracing::subscriber::set_global_default(subscriber).unwrap();

    watch(Feed::new(&[&[Cut], &[Greet, Cut], &[Next, Next, Cut], &[Cut]])).await;
    watch(Feed::new(&[&[Cut], &[]])).await;
    watch(Feed::new(&[&[Next]])).await;

    let log = fs::read_to_string(path).unwrap();
    let own =
        log.lines().filter_map(|line| line.split_once(r#"function="stream::events::watch" "#));
    let own = own.map(|(event, fields)| format!("{}{fields}", event.trim_start()));
    let error = r#"error_type="stream::support::Failed""#;
    let retrying = |n| format!("WARN retry_core: retrying attempt={n} wait={n}00ms {error}");
    let recovered = |n| format!("INFO retry_core: recovered attempt={n}");
    let gave_up = format!(r#"WARN retry_core: giving up attempt=3 reason="exhausted" {error}"#);
    let (once, twice) = (|| retrying(1), || retrying(2));
    assert_eq!(
        Vec::from_iter(own),
        [once(), twice(), recovered(3), once(), twice(), gave_up, once(), recovered(2)]
    );
}
