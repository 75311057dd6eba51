//! What the stream asks of its parts, and of the heap.

use std::pin::pin;
use std::rc::Rc;

use futures_util::{StreamExt, stream};
use retry_core::stream::resume;

use crate::feed::Step::{Cut, Next};
use crate::feed::{Feed, POLICY, advance, all, items};
use crate::support::{Failed, ms, send, sleep_ms};

#[tokio::test(start_paused = true)]
async fn it_can_be_spawned() {
    let task = tokio::spawn(async {
        let feed = Feed::new(&[&[Next, Cut], &[Next]]);
        let stream = resume(POLICY, 0, |from| feed.open(from), advance);
        all(stream.when(|error| error.0 == 1).idle_timeout(ms(9))).await
    });
    assert_eq!(task.await.unwrap(), items(2));
}

#[tokio::test(start_paused = true)]
async fn also_with_borrowed_items_and_a_boxed_error() {
    type Error = Box<dyn std::error::Error + Send + Sync>;
    let task = tokio::spawn(async {
        let words = [String::from("one"), String::from("two")];
        let open = async |from: usize| Ok::<_, Error>(stream::iter(&words[from..]).map(Ok));
        let mut stream = pin!(resume(POLICY, 0, open, |from, _| *from += 1).idle_timeout(ms(9)));
        let mut letters = 0;
        while let Some(word) = stream.next().await {
            letters += word.unwrap().len();
        }
        letters
    });
    assert_eq!(task.await.unwrap(), 6);
}

#[tokio::test]
async fn it_holds_no_item_and_no_error_so_they_need_not_be_send() {
    let open = async |()| Ok(stream::iter([1]).map(|n| Ok::<_, Rc<str>>(Rc::new(n))));
    assert_eq!(all(send(resume(POLICY, (), open, |(), _| {}))).await, [Ok(Rc::new(1))]);
}

#[test]
fn an_item_allocates_nothing_even_with_a_cursor_on_the_heap() {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().start_paused(true).build().unwrap();
    let open = async |from: Box<u32>| {
        Ok(stream::iter(*from..).then(async |id| (sleep_ms(3).await, Ok::<_, Failed>(id)).1))
    };
    let stream = resume(POLICY, Box::new(0), open, |from, id| **from = id + 1);
    let mut stream = pin!(stream.idle_timeout(ms(10)));
    assert_eq!(runtime.block_on(stream.next()), Some(Ok(0)));
    let heap = allocation_counter::measure(|| {
        assert_eq!(runtime.block_on(stream.as_mut().skip(9_999).next()), Some(Ok(10_000)));
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
fn debug_shows_the_policy_and_the_cursor() {
    let feed = Feed::new(&[]);
    let stream = resume(POLICY, 7, |from| feed.open(from), advance);
    assert_eq!(format!("{stream:?}"), format!("Resume {{ policy: {POLICY:?}, cursor: 7, .. }}"));
}
