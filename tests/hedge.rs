//! `hedge`: the rules of a race, the delay that it learns, and the load that it adds.

#[path = "support/fault.rs"]
mod fault;
#[path = "support/forms.rs"]
mod forms;
#[path = "support/heap.rs"]
mod heap;
#[path = "support/log.rs"]
mod log;
mod support;
#[path = "support/tail.rs"]
mod tail;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fault::Fault::{self, BadRequest, Busy, TimedOut, Unavailable};
use forms::{FORMS, Form, in_both_forms};
use futures_util::poll;
use rand::RngExt;
use retry_core::{Breaker, Budget, Hedge, Throttle, retry, retrying};
use support::timer::Counting;
use support::{ms, send, sleep_ms};
use tail::Load::{self, Batches, PerSecond, Workers};
use tail::{ALL_SLOW, CACHED, HEAVY_TAIL, Replies, Report, SLOW_TAIL, Server, about, stall};
use tokio::time::Instant;

const NEVER: u64 = 1_000_000;

/// The milliseconds that a request takes, and its reply.
type Reply = (u64, Result<u32, Fault>);

/// A client whose attempts get given replies, and which notes what happens when.
struct Client {
    replies: Vec<Reply>,
    created: Instant,
    notes: Mutex<Vec<String>>,
    hedge: Hedge,
    throttle: Throttle,
    breaker: Breaker,
    budget: Budget,
    timer: Counting,
    timeout: Option<Duration>,
    deadline: Option<Duration>,
    cancel_ms: u64,
}

impl Client {
    fn new(replies: &[Reply]) -> Self {
        Self {
            replies: replies.to_vec(),
            created: Instant::now(),
            notes: Mutex::default(),
            hedge: Hedge::new(1.0).after(ms(50)),
            throttle: Throttle::new(),
            breaker: Breaker::new().failures(2),
            budget: Budget::new(0.0, 5),
            timer: Counting::default(),
            timeout: None,
            deadline: None,
            cancel_ms: NEVER,
        }
    }

    fn note(&self, what: impl std::fmt::Display) {
        self.notes.lock().unwrap().push(format!("{} {what}", self.created.elapsed().as_millis()));
    }

    async fn request(&self, attempt: u32) -> Result<u32, Fault> {
        struct Unanswered<'a>(&'a Client, u32);
        impl Drop for Unanswered<'_> {
            fn drop(&mut self) {
                self.0.note(format_args!("drop {}", self.1));
            }
        }
        self.note(format_args!("send {attempt}"));
        let unanswered = Unanswered(self, attempt);
        let (time, reply) = self.replies[attempt as usize - 1];
        sleep_ms(time).await;
        std::mem::forget(unanswered);
        reply
    }

    /// Makes one call, and tells all that happened.
    async fn story(&self, form: Form) -> String {
        let outcome = send(call(form, self)).await;
        self.note(format_args!("{outcome:?}"));
        self.notes.lock().unwrap().join(", ")
    }

    /// Another call to the same server, which fails at once.
    fn fail(&self, fault: Fault) {
        let outcome: Result<(), _> = retrying!(
            blocking,
            tries = 1,
            when = Fault::verdict,
            throttle = &self.throttle,
            breaker = &self.breaker,
            { Err(fault) }
        );
        assert_eq!(outcome, Err(fault));
    }
}

in_both_forms! {
    #[retry(
        tries = 2, jitter = "none", attempt = n, when = Fault::verdict, when_ok = |value| *value == 0,
        hedge = &client.hedge, throttle = &client.throttle, breaker = &client.breaker, budget = &client.budget,
        timer = client.timer, timeout = client.timeout, deadline = client.deadline, cancel = sleep_ms(client.cancel_ms),
        on_timeout = || client.note("on_timeout"),
        on_retry = |outcome, retry| client.note(format_args!("retry {outcome:?} in {:?}", retry.wait)),
        give_up = |outcome, info| { client.note(format_args!("{} after {}", info.reason, info.attempts)); outcome }
    )]
    async fn call(client: &Client) -> Result<u32, Fault> {
        client.request(n).await
    }
}

/// Checks the story in both forms, and gives the last client.
async fn expect(client: impl Fn() -> Client, story: &str) -> Client {
    assert_eq!(client().story(Form::Attribute).await, story);
    let client = client();
    assert_eq!(client.story(Form::Expression).await, story);
    client
}

async fn race(replies: &[Reply], story: &str) -> Client {
    expect(|| Client::new(replies), story).await
}

#[tokio::test(start_paused = true)]
async fn an_attempt_that_ends_in_time_gets_no_duplicate() {
    race(&[(50, Ok(1))], "0 send 1, 50 Ok(1)").await;
    let story = "0 send 1, 10 retry Err(Unavailable) in 100ms, 110 send 2, 120 Ok(2)";
    race(&[(10, Err(Unavailable)), (10, Ok(2))], story).await;
}

#[tokio::test(start_paused = true)]
async fn the_first_success_wins_and_the_other_is_dropped() {
    race(&[(NEVER, Ok(1)), (10, Ok(2))], "0 send 1, 50 send 2, 60 drop 1, 60 Ok(2)").await;
    race(&[(55, Ok(1)), (10, Ok(2))], "0 send 1, 50 send 2, 55 drop 2, 55 Ok(1)").await;
}

#[tokio::test(start_paused = true)]
async fn a_failure_drops_nothing_and_runs_no_hook() {
    // `when_ok` turns down a 0.
    for failure in [Err(Unavailable), Err(BadRequest), Err(Busy(5)), Ok(0)] {
        race(&[(900, Ok(1)), (10, failure)], "0 send 1, 50 send 2, 900 Ok(1)").await;
        race(&[(60, failure), (850, Ok(2))], "0 send 1, 50 send 2, 900 Ok(2)").await;
    }
}

#[tokio::test(start_paused = true)]
async fn two_failures_are_one_with_the_originals_error_and_use_one_try() {
    for (original, duplicate) in [(80, 10), (60, 30)] {
        let lost = [(original, Err(Unavailable)), (duplicate, Err(BadRequest))];
        let story = "0 send 1, 50 send 2, 80 retry Err(Unavailable) in 100ms, \
                     180 send 3, 230 send 4, 260 exhausted after 2, 260 Err(Unavailable)";
        assert_eq!(race(&lost.repeat(2), story).await.budget.available(), 4);

        let lost = [(original, Err(BadRequest)), (duplicate, Err(Busy(500)))];
        race(&lost, "0 send 1, 50 send 2, 80 permanent after 1, 80 Err(BadRequest)").await;
    }
}

#[tokio::test(start_paused = true)]
async fn two_failures_wait_for_the_longer_hint() {
    let cases = [(Busy(300), Busy(700)), (Busy(700), Busy(300)), (Unavailable, Busy(700))];
    for (original, duplicate) in cases {
        for (first, second) in [(80, 10), (60, 30)] {
            let replies = [(first, Err(original)), (second, Err(duplicate)), (1, Ok(3))];
            let story = Client::new(&replies).story(Form::Attribute).await;
            assert!(story.contains(&format!("80 retry Err({original}) in 700ms")), "{story}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn each_attempt_has_its_own_timeout() {
    let within = |replies| move || Client { timeout: Some(ms(200)), ..Client::new(replies) };
    let story = "0 send 1, 50 send 2, 200 drop 1, 200 on_timeout, 240 Ok(2)";
    expect(within(&[(NEVER, Ok(1)), (190, Ok(2))]), story).await;
    let story = "0 send 1, 50 send 2, 200 drop 1, 200 on_timeout, 250 drop 2, 250 on_timeout, \
                 250 retry Err(TimedOut) in 100ms, 350 send 3, 351 Ok(3)";
    expect(within(&[(NEVER, Ok(1)), (NEVER, Ok(2)), (1, Ok(3))]), story).await;
}

#[tokio::test(start_paused = true)]
async fn the_deadline_drops_both() {
    let client = || Client { deadline: Some(ms(200)), ..Client::new(&[(NEVER, Ok(1)); 2]) };
    let story = "0 send 1, 50 send 2, 200 drop 1, 200 drop 2, 200 on_timeout, \
                 200 out_of_time after 1, 200 Err(TimedOut)";
    expect(client, story).await;
}

#[tokio::test(start_paused = true)]
async fn cancel_lets_a_race_end_and_stops_the_retry() {
    let client = || Client { cancel_ms: 70, ..Client::new(&[(100, Err(Unavailable)); 2]) };
    expect(client, "0 send 1, 50 send 2, 150 cancelled after 1, 150 Err(Unavailable)").await;
}

#[tokio::test(start_paused = true)]
async fn a_duplicate_takes_no_budget_and_its_delay_is_on_the_custom_timer() {
    let client = || Client { budget: Budget::new(0.0, 0), ..Client::new(&[(90, Ok(1)); 2]) };
    let client = expect(client, "0 send 1, 50 send 2, 90 drop 2, 90 Ok(1)").await;
    assert_eq!(client.timer.sleeps(), 1);
}

#[tokio::test(start_paused = true)]
async fn each_attempt_has_its_own_clones_and_predicates_see_its_number() {
    in_both_forms! {
        #[retry(
            hedge = hedge, clone(items), attempt = n, when = Fault::verdict,
            when_ok = |(number, _)| { assert_eq!(*number, n); n == 2 }
        )]
        async fn drain(hedge: &Hedge, items: Vec<u8>) -> Result<(u32, usize), Fault> {
            let taken = items.into_iter().filter(|item| *item > 0).count();
            sleep_ms(if n == 1 { 100 } else { 10 }).await;
            Ok((n, taken))
        }
    }
    for form in FORMS {
        let hedge = Hedge::new(1.0).after(ms(50));
        assert_eq!(drain(form, &hedge, vec![1, 2, 3]).await, Ok((1, 3)));
    }
}

#[tokio::test(start_paused = true)]
async fn no_duplicate_goes_while_a_throttle_paces_or_a_breaker_is_open() {
    let replies = [(90, Ok(1)), (1, Ok(2))];
    let paced = || Client { throttle: Throttle::new().at_most(1e3), ..Client::new(&replies) };
    expect(paced, "0 send 1, 90 Ok(1)").await;

    for form in FORMS {
        let client = Client::new(&replies);
        let (story, ()) = tokio::join!(client.story(form), async {
            sleep_ms(20).await;
            client.fail(Busy(0));
        });
        assert_eq!(story, "0 send 1, 90 Ok(1)");

        let client = Client::new(&replies);
        for _ in 0..2 {
            client.fail(Unavailable);
            sleep_ms(1_000).await;
        }
        assert!(client.breaker.is_open());
        assert_eq!(client.story(form).await, "2000 send 1, 2090 Ok(1)");
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_of_either_attempt_pauses_the_throttle_though_the_other_wins() {
    for replies in [[(90, Ok(1)), (10, Err(Busy(500)))], [(60, Err(Busy(500))), (40, Ok(1))]] {
        let client = race(&replies, "0 send 1, 50 send 2, 90 Ok(1)").await;
        let sent = retrying!(when = |_| true, throttle = &client.throttle, async {
            Some(client.created.elapsed())
        });
        assert!(sent.await >= Some(ms(560)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_lost_race_is_one_failure_for_a_breaker_unless_the_duplicate_was_answered() {
    for (duplicate, opens) in [(Unavailable, true), (BadRequest, false)] {
        // It ends before the original times out, or after.
        for time in [10, 990] {
            let replies = [(NEVER, Ok(1)), (time, Err(duplicate))];
            let client = Client { timeout: Some(ms(1_000)), cancel_ms: 0, ..Client::new(&replies) };
            client.fail(Unavailable);
            assert_eq!(call(Form::Attribute, &client).await, Err(TimedOut));
            assert_eq!(client.breaker.is_open(), opens, "{duplicate} after {time} ms");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_dropped_drops_both_and_nothing_was_spawned() {
    for form in FORMS {
        let client = Client::new(&[(NEVER, Ok(1)); 2]);
        let mut call = Box::pin(call(form, &client));
        assert!(tokio::time::timeout(ms(70), &mut call).await.is_err());
        assert_eq!(tokio::runtime::Handle::current().metrics().num_alive_tasks(), 0);
        drop(call);
        assert_eq!(
            *client.notes.lock().unwrap(),
            ["0 send 1", "50 send 2", "70 drop 1", "70 drop 2"]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_reply_that_came_while_nobody_polled_gets_no_duplicate() {
    let client = Client::new(&[(10, Ok(1))]);
    let mut story = Box::pin(client.story(Form::Attribute));
    assert!(poll!(&mut story).is_pending());
    sleep_ms(500).await;
    assert_eq!(story.await, "0 send 1, 500 Ok(1)");
}

in_both_forms! {
    #[retry(hedge = hedge)]
    async fn read(server: &Server, hedge: Option<&Hedge>) -> Option<()> {
        server.request().await;
        Some(())
    }
}

async fn hedged(server: &Server, hedge: &Hedge, load: Load, calls: usize) -> Report {
    server.measure(load, calls, || read(Form::Attribute, server, Some(hedge))).await
}

/// p99.9 with no hedge.
async fn plain_tail(replies: Replies) -> f64 {
    let server = Server::new(replies, 0);
    let plain = server.measure(Workers(50), 20_000, || read(Form::Attribute, &server, None));
    plain.await.percentile(99.9)
}

const LOADS: [Load; 4] = [Workers(1), Workers(100), Batches(100), PerSecond(2_000)];

#[tokio::test(start_paused = true)]
async fn it_cuts_the_slow_tail_forty_times_for_two_percent_from_a_cold_start() {
    let plain = plain_tail(SLOW_TAIL).await;
    for (seed, load) in (0..8).zip(LOADS.into_iter().cycle()) {
        let (server, hedge) = (Server::new(SLOW_TAIL, seed), Hedge::new(0.02));
        let call = || read(FORMS[seed as usize / 4], &server, Some(&hedge));
        let seen = server.measure(load, 20_000, call).await;
        assert!(plain / seen.percentile(99.9) >= 40.0, "{load:?}: {}", seen.percentile(99.9));
        assert!(seen.extra_load() <= 0.02, "{load:?}: {}", seen.extra_load());
    }
}

#[tokio::test(start_paused = true)]
async fn it_cuts_tails_of_other_shapes() {
    let rare_misses: Replies = |rng| {
        let usual = if rng.random_bool(0.05) { 40.0 } else { 2.0 };
        stall(rng, 0.005).unwrap_or_else(|| about(rng, usual, 0.2))
    };
    let constant: Replies = |rng| stall(rng, 0.01).unwrap_or(10.0);
    for (replies, gain) in
        [(CACHED, 12.0), (HEAVY_TAIL, 3.0), (rare_misses, 25.0), (constant, 80.0)]
    {
        let plain = plain_tail(replies).await;
        for (seed, load) in (0..).zip([Workers(20), Batches(200)]) {
            let (server, hedge) = (Server::new(replies, seed), Hedge::new(0.02));
            let seen = hedged(&server, &hedge, load, 15_000).await;
            assert!(
                plain / seen.percentile(99.9) >= gain,
                "{gain}, {load:?}: {}",
                seen.percentile(99.9)
            );
            assert!(seen.extra_load() <= 0.02);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn it_uses_most_of_any_share_and_never_more() {
    for share in [0.01, 0.05, 0.3, 1.0] {
        let server = Server::new(|rng| about(rng, 200.0, 0.8), 1);
        let load = hedged(&server, &Hedge::new(share), Workers(10), 8_000).await.extra_load();
        assert!((0.6 * share..=share).contains(&load), "{share}: {load}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_share_out_of_range_is_clamped() {
    for (share, duplicates) in [(0.0, 0), (-1.0, 0), (f64::NAN, 0), (7.0, 100)] {
        let (server, hedge) = (Server::new(ALL_SLOW, 0), Hedge::new(share).after(ms(1)));
        let (seen, lines) = log::captured(hedged(&server, &hedge, Workers(1), 100)).await;
        assert_eq!((seen.duplicates, lines.len()), (duplicates, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn when_every_call_turns_slow_the_share_holds() {
    let ever_slower: [Replies; 3] = [ALL_SLOW, |_| 1_000.0, |_| 30_000.0];
    for load in LOADS {
        for hedge in [Hedge::new(0.02), Hedge::new(0.02).after(ms(25))] {
            let server = Server::new(SLOW_TAIL, 2);
            let mut duplicates = hedged(&server, &hedge, load, 2_000).await.duplicates;
            for (phase, replies) in (1..).zip(ever_slower) {
                server.change_to(replies);
                let more = hedged(&server, &hedge, load, 1_000).await.duplicates;
                duplicates += more;
                assert!(more <= 20 + 20, "its share, and what it had saved: {more}");
                assert!(duplicates <= 40 + 20 * phase, "{load:?}: {duplicates}");
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn it_follows_the_usual_reply_time_both_ways() {
    for (seed, load) in (0..).zip([Workers(1), Workers(100), Batches(100), PerSecond(500)]) {
        let (server, hedge) = (Server::new(SLOW_TAIL, seed), Hedge::new(0.02));
        for (replies, usual) in [(SLOW_TAIL, 10.0), (ALL_SLOW, 100.0), (SLOW_TAIL, 10.0)] {
            server.change_to(replies);
            hedged(&server, &hedge, load, 1_000).await;
            let seen = hedged(&server, &hedge, load, 4_000).await;
            // Too short a delay wastes the share, and too long a one comes late.
            assert!(seen.percentile(99.7) < 4.5 * usual, "{load:?}: {}", seen.percentile(99.7));
        }
    }
}

/// Makes calls one after the other, whose duplicates never win, and gives the hedge's `Debug` text.
async fn taught(hedge: &Hedge, times_ms: impl IntoIterator<Item = u64>) -> String {
    for time in times_ms {
        let call = retrying!(hedge = hedge, attempt = n, async {
            sleep_ms(time * u64::from(n)).await;
            Some(n)
        });
        assert_eq!(call.await, Some(1));
    }
    format!("{hedge:?}")
}

#[tokio::test(start_paused = true)]
async fn it_has_a_delay_after_16_replies_of_any_length() {
    // The delay is rounded up by at most an eighth, and is at most 1,024 s.
    for (time, delay) in [(0, "68.665µs"), (1_000, "1.125s"), (3_600_000, "1024s")] {
        let hedge = Hedge::new(0.02);
        assert_eq!(taught(&hedge, [time; 15]).await, "Hedge { share: 0.02, after: None, .. }");
        let learnt = format!("Hedge {{ share: 0.02, after: Some({delay}), .. }}");
        assert_eq!(taught(&hedge, [time]).await, learnt);
    }
}

#[tokio::test(start_paused = true)]
async fn after_a_slowdown_the_past_does_not_hold_its_delay_down() {
    let hedge = Hedge::new(0.02);
    taught(&hedge, [10; 5_000]).await;
    let slower = (1..=500).map(|number| if number % 25 == 0 { 1_000 } else { 100 });
    let learnt = taught(&hedge, slower).await;
    assert!(learnt.contains("1.125s"), "{learnt}");
}

#[tokio::test(start_paused = true)]
async fn it_learns_from_failures_too() {
    let (server, hedge) = (Server::new(SLOW_TAIL, 3), Hedge::new(0.02));
    let not_found = || {
        retrying!(when = Fault::verdict, hedge = &hedge, async {
            server.request().await;
            Err::<(), _>(BadRequest)
        })
    };
    server.measure(Workers(10), 1_000, not_found).await;
    server.change_to(|_| 500.0);
    assert_eq!(hedged(&server, &hedge, Workers(1), 1).await.duplicates, 1);
}

#[tokio::test(start_paused = true)]
async fn calls_that_are_dropped_or_not_polled_leave_it_learning() {
    let (server, hedge) = (Server::new(ALL_SLOW, 4), Hedge::new(0.02));
    let mut left_alone = Vec::new();
    for number in 0..500 {
        let mut call = Box::pin(read(Form::Expression, &server, Some(&hedge)));
        assert!(poll!(&mut call).is_pending());
        left_alone.extend((number % 2 == 0).then_some(call));
        read(Form::Expression, &server, Some(&hedge)).await;
    }
    server.change_to(SLOW_TAIL);
    hedged(&server, &hedge, Workers(10), 1_000).await;
    // They end at last, and seem to have taken a minute.
    futures_util::future::join_all(left_alone).await;
    hedged(&server, &hedge, Workers(10), 1_000).await;
    assert!(hedged(&server, &hedge, Workers(10), 4_000).await.percentile(99.7) < 45.0);
}

#[tokio::test(start_paused = true)]
async fn it_logs_a_shortage_and_its_end_once() {
    let (server, hedge) = (Server::new(|_| 10.0, 0), Hedge::new(0.05).after(ms(50)));
    let lines = async |replies| {
        server.change_to(replies);
        log::captured(hedged(&server, &hedge, Workers(5), 1_000)).await.1
    };
    for _ in 0..2 {
        assert_eq!(lines(SLOW_TAIL).await, [""; 0]);
        assert_eq!(lines(ALL_SLOW).await, ["INFO retry_core: hedge has used up its share"]);
        assert_eq!(lines(SLOW_TAIL).await, ["INFO retry_core: hedge is within its share again"]);
    }
}

#[test]
fn nothing_allocates() {
    static HEDGE: Hedge = Hedge::new(0.02);
    let server = Server::new(SLOW_TAIL, 5);
    let heap = heap::measure(async {
        let mut slowest = Duration::ZERO;
        for number in 0..1_000 {
            let began = Instant::now();
            read(FORMS[number % 2], &server, Some(&HEDGE)).await;
            slowest = if number < 500 { slowest } else { slowest.max(began.elapsed()) };
        }
        assert!((ms(25)..ms(100)).contains(&slowest), "a duplicate won: {slowest:?}");
    });
    assert_eq!(heap.count_total, 0);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn threads_together_stay_within_the_share() {
    #[retry(hedge = hedge, attempt = n)]
    async fn count(hedge: Arc<Hedge>, duplicates: Arc<AtomicU32>, time_ms: u64) -> Option<()> {
        duplicates.fetch_add(n - 1, Relaxed);
        sleep_ms(time_ms).await;
        Some(())
    }
    let (hedge, duplicates) = (Arc::new(Hedge::new(0.05)), Arc::new(AtomicU32::new(0)));
    let mut workers = tokio::task::JoinSet::new();
    for _ in 0..100 {
        let (hedge, duplicates) = (hedge.clone(), duplicates.clone());
        workers.spawn(async move {
            // Each call is slower than the last, so nearly all want a duplicate.
            for time_ms in 1..=40 {
                count(hedge.clone(), duplicates.clone(), time_ms).await.unwrap();
            }
        });
    }
    workers.join_all().await;
    assert!((1..=200).contains(&duplicates.load(Relaxed)), "{duplicates:?}");
}
