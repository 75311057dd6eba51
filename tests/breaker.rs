//! `breaker`: when it opens, what it lets through, and how it closes.

#[path = "support/fault.rs"]
mod fault;
#[path = "support/forms.rs"]
mod forms;
#[path = "support/heap.rs"]
mod heap;
#[path = "support/log.rs"]
mod log;
#[path = "support/outage.rs"]
mod outage;
mod support;

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

use fault::Fault;
use forms::{FORMS, Form, in_both_forms};
use futures_util::future::join_all;
use futures_util::poll;
use outage::{DEAD, Health, Server};
use retry_core::testing::Scope;
use retry_core::{Breaker, Budget, Reason, Rejected, Throttle, Verdict};
use retry_core::{retry, retrying, transient};
use support::timer::{Counting, Virtual};
use support::{ms, send, sleep_ms};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::{Instant, timeout};

const MINUTE: Duration = Duration::from_secs(60);

in_both_forms! {
    #[retry(tries = tries, jitter = "none", when = Fault::verdict, timeout_ms = 1000, breaker = breaker)]
    async fn call(server: &Server, breaker: &Breaker, tries: u32) -> Result<(), Fault> {
        server.request().await
    }
}

/// One attempt, which ends at once.
#[retry(tries = 1, blocking, when = Fault::verdict, breaker = breaker)]
fn report(breaker: &Breaker, outcome: Result<(), Fault>) -> Result<(), Fault> {
    outcome
}

fn fail(breaker: &Breaker, calls: u32) {
    for _ in 0..calls {
        assert_eq!(report(breaker, Err(Fault::Unavailable)), Err(Fault::Unavailable));
    }
}

async fn trip(breaker: &Breaker) {
    fail(breaker, 19);
    sleep_ms(1_000).await;
    fail(breaker, 1);
    assert!(breaker.is_open());
}

async fn opened(breaker: Breaker) -> Breaker {
    trip(&breaker).await;
    breaker
}

#[tokio::test(start_paused = true)]
async fn a_dead_or_hung_server_gets_only_probes_and_is_back_within_six_seconds() {
    // The server returns at each point of a pause.
    for (extra, form) in (0..6).zip(FORMS.into_iter().cycle()) {
        for (trouble, opens_by) in [(DEAD, ms(1_100)), (Health::Hung, ms(2_100))] {
            let (server, breaker) = (Server::new(Health::Up, 0), Breaker::new());
            let length = ms(20_000 + 900 * extra);
            let seen =
                server.go_through(trouble, length, || call(form, &server, &breaker, 3)).await;
            let case = format!("{trouble:?} for {length:?}");
            assert!((ms(1_000)..opens_by).contains(&seen.opened_after().unwrap()), "{case}");
            assert!(seen.load_while_open().unwrap() <= 0.01, "{case}");
            assert_eq!(seen.slowest_rejection(), Some(Duration::ZERO), "{case}");
            assert!(seen.recovered_after() <= ms(5_100), "{case}");
            assert!(!breaker.is_open(), "{case}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_server_that_fails_two_requests_in_five_never_opens_it() {
    for (seed, tries, least) in [(0, 1, 0.57), (1, 1, 0.57), (2, 3, 0.92), (3, 6, 0.99)] {
        let (server, breaker) = (Server::new(Health::Up, seed), Breaker::new());
        let call = || call(Form::Attribute, &server, &breaker, tries);
        let seen = server.go_through(Health::Flaky(0.4), MINUTE, call).await;
        assert_eq!(seen.opened_after(), None);
        assert!(seen.successes() > least, "{}", seen.successes());
    }
}

#[tokio::test(start_paused = true)]
async fn nor_does_it_when_calls_are_so_rare_that_any_run_takes_a_second() {
    let (server, breaker) = (Server::new(Health::Flaky(0.4), 4), Breaker::new());
    for _ in 0..20_000 {
        assert_ne!(call(Form::Expression, &server, &breaker, 1).await, Err(Fault::Rejected));
        sleep_ms(1_000).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_poisoned_request_counts_once_in_a_run() {
    for form in FORMS {
        let (server, breaker) = (Server::new(DEAD, 0), Breaker::new());
        assert_eq!(call(form, &server, &breaker, 100).await, Err(Fault::Unavailable));
        assert_eq!(server.requests().len(), 100);
        fail(&breaker, 18);
        assert!(!breaker.is_open());
        fail(&breaker, 1);
        assert!(breaker.is_open());
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_failed_before_an_answer_counts_again_after_it() {
    let (server, breaker) = (Server::new(DEAD, 0), Breaker::new().failures(2));
    let answer = async {
        sleep_ms(50).await;
        report(&breaker, Ok(())).unwrap();
        sleep_ms(2_000).await;
        fail(&breaker, 1);
        assert!(breaker.is_open());
    };
    let (outcome, ()) = tokio::join!(call(Form::Attribute, &server, &breaker, 6), answer);
    assert_eq!(outcome, Err(Fault::Unavailable));
}

#[tokio::test(start_paused = true)]
async fn permanent_errors_and_refusals_never_open_it() {
    for (fault, form) in [Fault::BadRequest, Fault::Busy(0)].into_iter().zip(FORMS) {
        let (server, breaker) = (Server::new(Health::Up, 0), Breaker::new());
        let call = || call(form, &server, &breaker, 2);
        let seen = server.go_through(Health::Failing(fault), ms(10_000), call).await;
        assert!(seen.successes() < 0.02);
        assert_eq!(seen.opened_after(), None);
    }
}

#[tokio::test(start_paused = true)]
async fn it_takes_both_the_count_and_a_second() {
    let breaker = Breaker::new();
    fail(&breaker, 500);
    sleep_ms(999).await;
    fail(&breaker, 1);
    assert!(!breaker.is_open());
    sleep_ms(1).await;
    fail(&breaker, 1);
    assert!(breaker.is_open());

    for (failures, needed) in [(0, 2), (1, 2), (3, 3), (50, 50)] {
        let breaker = Breaker::new().failures(failures);
        for _ in 0..needed {
            assert!(!breaker.is_open());
            fail(&breaker, 1);
            sleep_ms(1_000).await;
        }
        assert!(breaker.is_open(), "{failures}");
    }
}

#[tokio::test(start_paused = true)]
async fn any_answer_ends_a_run_and_closes_it() {
    for answer in [Ok(()), Err(Fault::BadRequest), Err(Fault::Busy(500))] {
        let breaker = Breaker::new();
        fail(&breaker, 19);
        sleep_ms(1_000).await;
        assert_eq!(report(&breaker, answer), answer);
        trip(&breaker).await;
        assert_eq!(report(&breaker, answer), Err(Fault::Rejected));
        sleep_ms(1_000).await;
        assert_eq!(report(&breaker, answer), answer);
        assert!(!breaker.is_open());
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_to_an_attempt_begun_earlier_closes_it() {
    let breaker = Breaker::new();
    let slow = retrying!(when = Fault::verdict, breaker = &breaker, async {
        sleep_ms(1_500).await;
        Ok::<_, Fault>(())
    });
    assert_eq!(tokio::join!(slow, trip(&breaker)), (Ok(()), ()));
    assert!(!breaker.is_open());
}

#[tokio::test(start_paused = true)]
async fn it_learns_from_when_ok_and_from_an_exact_wait() {
    in_both_forms! {
        #[retry(tries = 1, when = Fault::verdict, when_ok = |verdict| *verdict, breaker = breaker)]
        async fn get(breaker: &Breaker, verdict: Verdict) -> Result<Verdict, Fault> {
            Ok(verdict)
        }
    }
    let cases = [(Verdict::Retry, true), (Verdict::Exactly(ms(5)), true), (Verdict::BUSY, false)];
    for form in FORMS {
        for (verdict, opens) in cases {
            let breaker = Breaker::new().failures(2);
            assert_eq!(get(form, &breaker, verdict).await, Ok(verdict));
            sleep_ms(1_000).await;
            assert_eq!(get(form, &breaker, verdict).await, Ok(verdict));
            assert_eq!(get(form, &breaker, verdict).await == Err(Fault::Rejected), opens);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_dropped_attempt_is_a_failure_whatever_when_says() {
    in_both_forms! {
        #[retry(when = |_| false, timeout = timeout, deadline = deadline, breaker = breaker)]
        async fn hang(breaker: &Breaker, timeout: Duration, deadline: Duration) -> Result<(), Fault> {
            std::future::pending().await
        }
    }
    for form in FORMS {
        for (timeout, deadline) in [(ms(1_000), MINUTE), (MINUTE, ms(1_000))] {
            let breaker = Breaker::new().failures(2);
            for fault in [Fault::TimedOut, Fault::TimedOut, Fault::Rejected] {
                assert_eq!(hang(form, &breaker, timeout, deadline).await, Err(fault));
            }
        }
    }
}

/// The milliseconds from each probe to the next, or from the opening to the first.
async fn pauses(breaker: &Breaker) -> [u128; 6] {
    let mut pauses = [0; 6];
    for pause in &mut pauses {
        while report(breaker, Err(Fault::Unavailable)) == Err(Fault::Rejected) {
            sleep_ms(1).await;
            *pause += 1;
        }
    }
    pauses
}

#[tokio::test(start_paused = true)]
async fn the_pause_doubles_and_starts_afresh_in_each_outage() {
    let breaker = Breaker::new();
    for _ in 0..2 {
        trip(&breaker).await;
        assert_eq!(pauses(&breaker).await, [1_000, 2_000, 4_000, 5_000, 5_000, 5_000]);
        sleep_ms(5_000).await;
        report(&breaker, Ok(())).unwrap();
    }
    for (first, longest, expected) in [
        (ms(30), ms(200), [30, 60, 120, 200, 200, 200]),
        (Duration::MAX, ms(20), [20; 6]),
        (ms(0), Duration::MAX, [0, 1, 2, 4, 8, 16]),
        (ms(0), ms(0), [0; 6]),
    ] {
        assert_eq!(pauses(&opened(Breaker::new().pause(first, longest)).await).await, expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_probe_that_hangs_is_dropped_or_is_not_polled_holds_up_nothing() {
    for is_dropped in [false, true] {
        let (server, breaker) = (Server::new(Health::Hung, 0), opened(Breaker::new()).await);
        sleep_ms(1_000).await;
        let probe = retrying!(when = Fault::verdict, breaker = &breaker, server.request());
        let mut probe = Box::pin(probe);
        assert!(poll!(&mut probe).is_pending());
        assert_eq!(server.requests().len(), 1);
        let _left_alone = (!is_dropped).then_some(probe);

        sleep_ms(1_999).await;
        assert_eq!(report(&breaker, Ok(())), Err(Fault::Rejected));
        sleep_ms(1).await;
        assert_eq!(report(&breaker, Ok(())), Ok(()));
        assert!(!breaker.is_open());
    }
}

#[tokio::test(start_paused = true)]
async fn a_retry_gives_up_with_its_last_error_and_a_first_attempt_with_rejected() {
    type Notes = Mutex<Vec<String>>;
    in_both_forms! {
        #[retry(
            base_ms = 1_500, jitter = "none", when = Fault::verdict, breaker = breaker, budget = budget,
            on_retry = |fault, _| notes.lock().unwrap().push(format!("retry {fault}")),
            give_up = |fault, info| Ok(format!("{fault}, {} after {}", info.reason, info.attempts))
        )]
        async fn get(breaker: &Breaker, budget: &Budget, notes: &Notes) -> Result<String, Fault> {
            Err(Fault::Unavailable)
        }
    }
    for form in FORMS {
        let (breaker, budget, notes) = (Breaker::new(), Budget::new(0.0, 5), Notes::default());
        let (retried, ()) = tokio::join!(send(get(form, &breaker, &budget, &notes)), async {
            fail(&breaker, 18);
            sleep_ms(1_000).await;
            fail(&breaker, 1);
        });
        assert_eq!(retried.unwrap(), "Unavailable, breaker_open after 1");
        let first = get(form, &breaker, &budget, &notes).await;
        assert_eq!(first.unwrap(), "Rejected, breaker_open after 0");
        assert_eq!(*notes.lock().unwrap(), ["retry Unavailable"]);
        assert_eq!(budget.available(), 5, "a retry that is not sent returns its token");
    }
}

#[tokio::test(start_paused = true)]
async fn rejected_is_permanent_and_is_none_in_an_option() {
    let breaker = Arc::new(opened(Breaker::new()).await);
    let io = retrying!(when = transient, breaker = breaker, async { io::Result::Ok(()) });
    let error = io.await.unwrap_err();
    assert!(error.get_ref().unwrap().is::<Rejected>());
    assert_eq!(error.to_string(), "the call was not sent, as the server is down or overloaded");
    assert_eq!(transient(&error), Verdict::Stop);
    for (breaker, outcome) in [(Some(&breaker), None), (None, Some(1))] {
        assert_eq!(retrying!(when = |_| true, breaker = breaker, async { Some(1) }).await, outcome);
    }
}

in_both_forms! {
    #[retry(
        tries = "unlimited", max_wait_ms = 200, when = Fault::verdict, breaker = breaker,
        deadline = limits.deadline, max_elapsed = limits.max_elapsed,
        cancel = tokio::time::sleep(limits.cancel.unwrap_or(Duration::MAX)), timer = limits.timer,
        give_up = |fault, info| Ok(Some((fault, info.reason)))
    )]
    async fn persist(server: &Server, breaker: &Breaker, limits: &Limits) -> Result<Option<(Fault, Reason)>, Fault> {
        server.request().await.map(|()| None)
    }
}

#[derive(Default)]
struct Limits {
    deadline: Option<Duration>,
    max_elapsed: Option<Duration>,
    cancel: Option<Duration>,
    timer: Counting,
}

#[tokio::test(start_paused = true)]
async fn calls_with_unlimited_tries_wait_for_it_to_close_and_return_spread_out() {
    for form in FORMS {
        let (server, breaker) = (Server::new(DEAD, 0), opened(Breaker::new()).await);
        let limits = Limits::default();
        let waiters = join_all((0..50).map(|_| persist(form, &server, &breaker, &limits)));
        let (outcomes, (probes, returned)) = tokio::join!(waiters, async {
            sleep_ms(30_000).await;
            server.set(Health::Up);
            (server.requests().len(), Instant::now())
        });
        assert_eq!(outcomes, [Ok(None); 50]);
        assert!((6..=7).contains(&probes), "{probes}");
        assert!(returned.elapsed() <= ms(6_000), "{:?}", returned.elapsed());
        assert!(limits.timer.sleeps() > 50 * 30, "the custom timer supplies the sleeps");
        let requests = server.requests();
        assert!(requests[probes + 49] - requests[probes + 1] > ms(100), "{requests:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_lone_waiter_probes_by_itself() {
    let (server, breaker) = (Server::new(Health::Up, 0), opened(Breaker::new()).await);
    let began = Instant::now();
    assert_eq!(persist(Form::Attribute, &server, &breaker, &Limits::default()).await, Ok(None));
    assert!((ms(1_000)..ms(1_800)).contains(&began.elapsed()));
}

#[tokio::test(start_paused = true)]
async fn a_waiter_looks_again_after_250_to_750_ms() {
    let (breaker, timer) = (opened(Breaker::new()).await, Virtual::default());
    let sent = retrying!(
        blocking,
        tries = "unlimited",
        max_elapsed_ms = 500_000,
        when = |_| true,
        breaker = &breaker,
        timer = timer,
        { Some(()) }
    );
    let mut looks = timer.slept();
    assert_eq!((sent, looks.iter().sum()), (None, ms(500_000)));
    // The limit cut it short.
    looks.pop();
    assert!((ms(250)..ms(300)).contains(looks.iter().min().unwrap()));
    assert!((ms(700)..=ms(750)).contains(looks.iter().max().unwrap()));
}

#[tokio::test(start_paused = true)]
async fn a_scope_skips_the_wait() {
    let (server, breaker) = (Server::new(Health::Up, 0), opened(Breaker::new()).await);
    let (began, limits) = (Instant::now(), Limits::default());
    let (outcome, _) = Scope::new().run(persist(Form::Attribute, &server, &breaker, &limits)).await;
    assert_eq!((outcome, limits.timer.sleeps()), (Ok(None), 0));
    assert!(began.elapsed() < ms(250));
}

#[tokio::test(start_paused = true)]
async fn a_time_limit_or_cancel_ends_the_wait() {
    let limit = Some(ms(900));
    for (limits, reason) in [
        (Limits { deadline: limit, ..Limits::default() }, Reason::BreakerOpen),
        (Limits { max_elapsed: limit, ..Limits::default() }, Reason::BreakerOpen),
        (Limits { cancel: limit, ..Limits::default() }, Reason::Cancelled),
    ] {
        for form in FORMS {
            let (server, breaker) = (Server::new(Health::Up, 0), opened(Breaker::new()).await);
            let began = Instant::now();
            let outcome = persist(form, &server, &breaker, &limits).await;
            assert_eq!(
                (outcome, Some(began.elapsed())),
                (Ok(Some((Fault::Rejected, reason))), limit)
            );
            assert_eq!(server.requests(), []);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn it_is_asked_before_and_after_a_turn_from_the_throttle() {
    in_both_forms! {
        #[retry(tries = 1, when = Fault::verdict, throttle = throttle, breaker = breaker)]
        async fn paced(throttle: &Throttle, breaker: &Breaker) -> Result<Instant, Fault> {
            Ok(Instant::now())
        }
    }
    for form in FORMS {
        let (throttle, breaker) =
            (Throttle::new().at_most(0.1), Breaker::new().pause(MINUTE, MINUTE));
        let began = paced(form, &throttle, &breaker).await.unwrap();
        let mut in_line = pin!(paced(form, &throttle, &breaker));
        assert!(poll!(&mut in_line).is_pending());
        trip(&breaker).await;
        assert_eq!(paced(form, &throttle, &breaker).await, Err(Fault::Rejected));
        assert_eq!(began.elapsed(), ms(1_000), "it did not join the line");
        assert_eq!(in_line.await, Err(Fault::Rejected));
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_the_throttle_never_sent_is_no_failure() {
    let (throttle, breaker) = (Throttle::new().at_most(0.001), Breaker::new().failures(2));
    for expected in [Ok(()), Err(Fault::Rejected), Err(Fault::Rejected), Err(Fault::Rejected)] {
        let outcome = retrying!(
            when = Fault::verdict,
            deadline_ms = 4_000,
            throttle = &throttle,
            breaker = &breaker,
            async { Ok(()) }
        );
        assert_eq!(outcome.await, expected);
        sleep_ms(1_000).await;
    }
    assert!(!breaker.is_open());
}

#[tokio::test(start_paused = true)]
async fn it_logs_opening_and_closing_once() {
    let (server, breaker) = (Server::new(Health::Up, 0), Breaker::new());
    let call =
        || retrying!(log = "off", when = Fault::verdict, breaker = &breaker, server.request());
    let (_, lines) = log::captured(async {
        server.go_through(Health::Flaky(0.4), ms(5_000), call).await;
        server.go_through(DEAD, ms(20_000), call).await
    })
    .await;
    assert_eq!(lines.len(), 2, "{lines:?}");
    assert!(lines[0].starts_with("WARN retry_core: breaker opened failed_calls="), "{lines:?}");
    assert_eq!(lines[1], "INFO retry_core: breaker closed");
}

#[tokio::test(start_paused = true)]
async fn debug_shows_its_state_and_settings() {
    assert_eq!(
        format!("{:?}", opened(Breaker::default()).await),
        "Breaker { is_open: true, failures: 20, pause: (1s, 5s), .. }"
    );
}

#[test]
#[cfg_attr(feature = "metrics", ignore = "the metrics crate allocates the labels of each event")]
fn nothing_allocates_in_a_call_that_does_not_wait_for_it() {
    static BREAKER: Breaker = Breaker::new().failures(2);
    #[retry(tries = 1, when = Fault::verdict, breaker = &BREAKER)]
    async fn once(outcome: Result<(), Fault>) -> Result<(), Fault> {
        outcome
    }
    let heap = heap::measure(async {
        assert_eq!(once(Ok(())).await, Ok(()));
        for fault in [Fault::Unavailable, Fault::Unavailable, Fault::Rejected] {
            assert_eq!(once(Err(Fault::Unavailable)).await, Err(fault));
            sleep_ms(if BREAKER.is_open() { 0 } else { 1_000 }).await;
        }
        sleep_ms(1_000).await;
        assert_eq!(once(Ok(())).await, Ok(()), "the probe");
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
fn threads_share_one_probe_and_a_blocking_call_waits_for_the_next() {
    let breaker = Breaker::new().pause(ms(1_500), ms(1_500));
    fail(&breaker, 19);
    std::thread::sleep(ms(1_000));
    fail(&breaker, 1);
    std::thread::sleep(ms(1_500));

    let (probes, start, began) = (AtomicU32::new(0), Barrier::new(8), Instant::now());
    std::thread::scope(|threads| {
        for _ in 0..8 {
            threads.spawn(|| {
                start.wait();
                let outcomes = (0..200).map(|_| report(&breaker, Err(Fault::Unavailable)));
                let sent = outcomes.filter(|outcome| *outcome != Err(Fault::Rejected)).count();
                probes.fetch_add(sent as u32, Relaxed);
            });
        }
    });
    let allowed = 1 + began.elapsed().div_duration_f64(ms(1_500)) as u32;
    assert!((1..=allowed).contains(&probes.into_inner()));

    let sent = retrying!(blocking, tries = "unlimited", when = |_| true, breaker = &breaker, {
        Some(began.elapsed())
    });
    assert!(sent >= Some(ms(1_500)) && !breaker.is_open());
}

/// Greets each connection, until its task is aborted.
fn serve(address: SocketAddr) -> (SocketAddr, tokio::task::JoinHandle<()>) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind(address).unwrap();
    let listener = socket.listen(64).unwrap();
    let address = listener.local_addr().unwrap();
    let server = tokio::spawn(async move {
        loop {
            listener.accept().await.unwrap().0.write_all(b"hello").await.unwrap();
        }
    });
    (address, server)
}

#[tokio::test]
async fn a_real_server_is_killed_and_restarted() {
    static BREAKER: Breaker = Breaker::new();
    static DIALS: AtomicU32 = AtomicU32::new(0);
    #[retry(tries = 2, base_ms = 10, when = transient, timeout_ms = 5_000, breaker = &BREAKER)]
    async fn greeting(address: SocketAddr) -> io::Result<[u8; 5]> {
        DIALS.fetch_add(1, Relaxed);
        let mut greeting = [0; 5];
        TcpStream::connect(address).await?.read_exact(&mut greeting).await?;
        Ok(greeting)
    }
    let (address, server) = serve(([127, 0, 0, 1], 0).into());
    assert_eq!(&greeting(address).await.unwrap(), b"hello");

    server.abort();
    assert!(server.await.unwrap_err().is_cancelled());
    // Bound but not listening: the port refuses connections, and no other process can take it.
    let placeholder = TcpSocket::new_v4().unwrap();
    placeholder.set_reuseaddr(true).unwrap();
    placeholder.bind(address).unwrap();
    let until_open = async {
        while !BREAKER.is_open() {
            assert_eq!(
                greeting(address).await.unwrap_err().kind(),
                io::ErrorKind::ConnectionRefused
            );
        }
    };
    timeout(MINUTE, until_open).await.unwrap();
    DIALS.store(0, Relaxed);
    for _ in 0..1_000 {
        greeting(address).await.unwrap_err();
    }
    assert!(DIALS.load(Relaxed) <= 10);

    drop(placeholder);
    let _server = serve(address);
    let until_closed = async {
        while greeting(address).await.is_err() {
            sleep_ms(10).await;
        }
    };
    timeout(MINUTE, until_closed).await.unwrap();
    assert!(!BREAKER.is_open());
    assert_eq!(&greeting(address).await.unwrap(), b"hello");
}
