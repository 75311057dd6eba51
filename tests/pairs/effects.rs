//! For each key, a call whose course it changes, and whether that change was seen.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::future::BoxFuture;
use retry_core::{Backoff, Budget, Hedge, Jitter, Policy, Throttle, retrying};
use tokio::time::Instant;

use crate::client::{Caller, Client, Outcome, Schedule};
use crate::fault::Fault;
use crate::support::{ms, sleep_ms};

/// A function with some keys, in one form.
#[derive(Clone, Copy)]
pub struct Function {
    pub form: &'static str,
    pub is_blocking: bool,
    pub call: for<'a> fn(&'a mut Caller, &'a Client, String) -> BoxFuture<'a, Outcome>,
}

struct Seen {
    outcome: Outcome,
    requests: usize,
    /// On the paused clock.
    took: Duration,
    log: Vec<String>,
    changes: Vec<String>,
    client: Arc<Client>,
}

impl Function {
    async fn run(self, mut client: Client) -> Seen {
        // Nothing moves the paused clock while the thread is blocked.
        client.timer.skips_sleeps = self.is_blocking;
        let (client, began) = (Arc::new(client), Instant::now());
        let mut caller = Caller { client: client.clone(), changes: Vec::new() };
        let call = async { (self.call)(&mut caller, &client, "label".to_owned()).await };
        let (outcome, log) = crate::log::captured(call).await;
        let requests = client.requests.load(Relaxed);
        Seen { outcome, requests, took: began.elapsed(), log, changes: caller.changes, client }
    }
}

impl Seen {
    /// The values of a field, in the events that have it.
    fn logged(&self, field: &str) -> Vec<&str> {
        let values = self.log.iter().filter_map(|line| line.split_once(&format!(" {field}=")));
        values.map(|(_, rest)| rest.split(' ').next().unwrap().trim_matches('"')).collect()
    }

    fn gave_up(&self, reason: &str, requests: usize) -> bool {
        self.logged("reason") == [reason] && self.requests == requests
    }

    fn changed(&self, change: &str) -> usize {
        self.changes.iter().filter(|made| *made == change).count()
    }

    fn noted(&self, notes: &[&str]) -> bool {
        self.client.notes.lock().unwrap().iter().filter(|note| notes.contains(&&***note)).eq(notes)
    }
}

fn slow_at_first() -> Client {
    Client::replying(&[(1_000, Ok(1)), (0, Ok(2))])
}

pub async fn when(function: Function) -> bool {
    let seen = function.run(Client::replying(&[(0, Err(Fault::BadRequest))])).await;
    seen.requests == 1 && seen.outcome != Ok(1)
}

pub async fn when_ok(function: Function) -> bool {
    function.run(Client::replying(&[(0, Ok(0))])).await.outcome == Ok(1)
}

pub async fn schedule(function: Function) -> bool {
    let waits = async |backoff| {
        let (base, max_wait, jitter) = (ms(1), ms(5), Jitter::None);
        let schedule = Schedule { tries: 4, backoff, base, factor: 3.0, max_wait, jitter };
        function.run(Client { schedule, ..Client::failing(9) }).await.logged("wait").join(" ")
    };
    waits(Backoff::Exp).await == "1ms 3ms 5ms" && waits(Backoff::Fixed).await == "1ms 1ms 1ms"
}

pub async fn policy(function: Function) -> bool {
    // Another key may replace one of the two.
    let policy = Policy::new().tries(1).max_elapsed(ms(1));
    function.run(Client { policy, ..Client::failing(1) }).await.requests == 1
}

pub async fn max_hint(function: Function) -> bool {
    let client = Client { max_hint: ms(5), ..Client::replying(&[(0, Err(Fault::Busy(6)))]) };
    function.run(client).await.gave_up("wait_too_long", 1)
}

pub async fn max_elapsed(function: Function) -> bool {
    let client = Client { max_elapsed: ms(50), ..Client::failing(1) };
    function.run(client).await.gave_up("out_of_time", 1)
}

pub async fn reset_after(function: Function) -> bool {
    let replies = [(2, Err(Fault::Unavailable)); 3];
    function.run(Client { reset_after: ms(1), ..Client::replying(&replies) }).await.requests == 4
}

pub async fn progress(function: Function) -> bool {
    function.run(Client { makes_progress: true, ..Client::failing(3) }).await.requests == 4
}

pub async fn timeout(function: Function) -> bool {
    function.run(Client { timeout: ms(5), ..slow_at_first() }).await.outcome == Ok(2)
}

pub async fn deadline(function: Function) -> bool {
    let seen = function.run(Client { deadline: ms(5), ..slow_at_first() }).await;
    seen.gave_up("out_of_time", 1) && seen.took == ms(5)
}

pub async fn on_timeout(function: Function) -> bool {
    let client = Client { timeout: ms(5), deadline: ms(50), ..slow_at_first() };
    function.run(client).await.changed("on_timeout") == 1
}

pub async fn cancel(function: Function) -> bool {
    let seen = function.run(Client { cancel_after: ms(5), ..Client::failing(1) }).await;
    seen.gave_up("cancelled", 1) && seen.took == ms(5)
}

pub async fn keep(function: Function) -> bool {
    function.run(Client::failing(1)).await.changed("body") == 2
}

pub async fn clone(function: Function) -> bool {
    function.run(Client::failing(1)).await.noted(&["label, used up"; 2])
}

pub async fn attempt(function: Function) -> bool {
    function.run(Client::failing(1)).await.noted(&["1", "2"])
}

pub async fn on_retry(function: Function) -> bool {
    let seen = function.run(Client::failing(2)).await;
    (seen.changed("1"), seen.changed("2"), seen.outcome) == (1, 1, Ok(1))
}

pub async fn give_up(function: Function) -> bool {
    let seen = function.run(Client::failing(3)).await;
    (seen.changed("exhausted"), seen.outcome) == (1, Ok(7))
}

pub async fn plain_hooks(function: Function) -> bool {
    let seen = function.run(Client::failing(3)).await;
    ["1", "2", "exhausted"].map(|change| seen.changed(change)) == [1; 3] && seen.outcome == Ok(7)
}

pub async fn budget(function: Function) -> bool {
    let client = Client { budget: Budget::new(0.0, 1), ..Client::failing(2) };
    function.run(client).await.gave_up("over_budget", 2)
}

pub async fn throttle(function: Function) -> bool {
    let client = Client { throttle: Throttle::new().at_most(1.0), ..Client::failing(0) };
    let (client, began) = (function.run(client).await.client, Instant::now());
    // The function took this second's turn.
    let next =
        retrying!(when = |_| true, throttle = client.throttle, async { Some(began.elapsed()) });
    next.await > Some(ms(900))
}

pub async fn breaker(function: Function) -> bool {
    let client = Client::failing(0);
    for wait in [0, 1_000] {
        sleep_ms(wait).await;
        retrying!(tries = 1, when = |_| true, breaker = client.breaker, async { None::<()> }).await;
    }
    function.run(client).await.gave_up("breaker_open", 0)
}

pub async fn hedge(function: Function) -> bool {
    let client = Client { hedge: Hedge::new(1.0).after(ms(5)), ..slow_at_first() };
    let seen = function.run(client).await;
    (seen.outcome, seen.took) == (Ok(2), ms(5))
}

pub async fn share_tries(function: Function) -> bool {
    function.run(Client { calls_inner: true, ..Client::failing(0) }).await.noted(&["label"; 3])
}

pub async fn log(function: Function) -> bool {
    let log = function.run(Client::failing(1)).await.log;
    log.len() == 2 && log.iter().all(|line| line.starts_with("DEBUG"))
}

pub async fn log_error(function: Function) -> bool {
    function.run(Client::failing(1)).await.logged("error") == ["Unavailable"]
}

pub async fn name(function: Function) -> bool {
    function.run(Client::failing(1)).await.logged("function") == ["named"; 2]
}

pub async fn timer(function: Function) -> bool {
    let seen = function.run(Client::failing(1)).await;
    let wait = seen.logged("wait").concat();
    seen.client.timer.sleeps.lock().unwrap().iter().any(|sleep| format!("{sleep:?}") == wait)
}

pub async fn blocking(function: Function) -> bool {
    let seen = function.run(Client::failing(1)).await;
    seen.outcome == Ok(1) && seen.took.is_zero()
}
