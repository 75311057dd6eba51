//! The `tracing` events, as a real subscriber prints them.

mod support;

use std::io;
use std::sync::{Arc, Mutex};

use retry_core::{Policy, Reason, retry, retrying};
use support::{Failed, Job};
use tracing_subscriber::fmt::format::debug_fn;

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

async fn logged(call: impl Future) -> Vec<String> {
    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::DEBUG)
        .without_time()
        .with_ansi(false)
        .with_writer(move || writer.clone())
        .finish();
    let _guard = tracing::subscriber::set_default(subscriber);
    call.await;
    let text = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    text.lines().map(|line| line.trim().to_owned()).collect()
}

struct Client;

impl Client {
    #[retry(jitter = "none", when = |error| error.0 != permanent)]
    async fn fetch(&self, job: &Job, permanent: u32, _secret: &str) -> Result<u32, Failed> {
        job.call()
    }
}

#[tokio::test(start_paused = true)]
async fn one_event_a_retry_and_one_for_the_end() {
    const RETRY: &str = r#"WARN retry_core: retrying function="events::Client::fetch" attempt=1 wait=100ms error_type="events::support::Failed""#;
    assert_eq!(
        logged(Client.fetch(&Job::failing(1), 0, "hunter2")).await,
        [RETRY, r#"INFO retry_core: recovered function="events::Client::fetch" attempt=2"#]
    );
    assert_eq!(
        logged(Client.fetch(&Job::down(), 2, "hunter2")).await,
        [
            RETRY,
            r#"WARN retry_core: giving up function="events::Client::fetch" attempt=2 reason="permanent" error_type="events::support::Failed""#
        ]
    );
    let exhausted = logged(Client.fetch(&Job::down(), 0, "hunter2")).await;
    assert!(
        exhausted.len() == 3 && exhausted[2].contains(r#"attempt=3 reason="exhausted""#),
        "{exhausted:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_first_success_or_permanent_error_logs_nothing() {
    assert_eq!(logged(Client.fetch(&Job::failing(0), 0, "")).await, [""; 0]);
    assert_eq!(logged(Client.fetch(&Job::down(), 1, "")).await, [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn log_error_adds_the_text_and_it_cannot_forge_a_line() {
    #[retry(tries = 2, log_error)]
    async fn fail(text: &str) -> Result<(), &str> {
        Err(text)
    }
    let lines = logged(fail("é\" a=\\\"1\r\nINFO forged\u{1b}[2J\u{85}\u{2028}\u{202e}")).await;
    assert_eq!(lines.len(), 2);
    for line in lines {
        assert!(
            line.ends_with(r#" error="é\" a=\\\"1\r\nINFO forged\u{1b}[2J\u{85}\u{2028}\u{202e}""#),
            "{line}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn log_error_shows_the_causes_of_an_anyhow_error() {
    #[retry(tries = 1, log_error)]
    async fn fail() -> anyhow::Result<()> {
        Err(anyhow::Error::new(Failed(1)).context("sending"))
    }
    let lines = logged(fail()).await;
    assert!(lines[0].ends_with(r#"error="sending: attempt 1 failed""#), "{lines:?}");
}

#[tokio::test(start_paused = true)]
async fn a_value_that_is_turned_down_shows_only_its_type() {
    #[retry(when = |_| true, when_ok = |_| true, log_error, on_retry = |_, retry| if retry.attempt == 2 { Err(Failed(9)) } else { Ok(()) })]
    async fn poll(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    let lines = logged(poll(&Job::failing(1))).await;
    assert!(lines[0].ends_with(r#"Failed" error="attempt 1 failed""#), "{lines:?}");
    assert!(lines[1].ends_with(r#"error_type="u32""#), "{lines:?}");
    assert!(
        lines[2].contains(r#"reason="hook_failed""#) && lines[2].ends_with(r#""attempt 9 failed""#),
        "{lines:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn the_closure_form_names_its_caller() {
    let lines = logged(Policy::new().tries(1).run(|| async { None::<()> })).await;
    assert!(
        lines[0].contains(r#"function="events::the_closure_form_names_its_caller""#),
        "{lines:?}"
    );
}

#[test]
fn reasons_print_as_in_the_events() {
    use Reason::*;
    let names = [
        Exhausted,
        Permanent,
        OutOfTime,
        WaitTooLong,
        Cancelled,
        OverBudget,
        HookFailed,
        Throttled,
        BreakerOpen,
    ]
    .map(|reason| reason.to_string());
    assert_eq!(
        names.join(" "),
        "exhausted permanent out_of_time wait_too_long cancelled over_budget hook_failed throttled breaker_open"
    );
}

#[tokio::test(start_paused = true)]
async fn log_error_shows_each_cause_once() {
    #[derive(Debug, thiserror::Error)]
    enum Error {
        #[error("request failed")]
        Request(#[source] Box<Error>),
        #[error("no connection: {0}")]
        Connection(#[from] Failed),
    }
    let error = || Error::Request(Box::new(Failed(1).into()));
    let calls = async {
        let _ = retrying!(tries = 1, log_error, async { Err::<(), _>(error()) }).await;
        let boxed = || Box::<dyn std::error::Error>::from(error());
        let _ = retrying!(tries = 1, log_error, async { Err::<(), _>(boxed()) }).await;
        let _ =
            retrying!(tries = 1, log_error, async { Err::<(), _>(anyhow::Error::new(error())) })
                .await;
    };
    let lines = logged(calls).await;
    assert_eq!(lines.len(), 3);
    for line in lines {
        assert!(
            line.ends_with(r#"error="request failed: no connection: attempt 1 failed""#),
            "{line}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn no_event_is_above_the_level_of_log() {
    macro_rules! levels {
        ($level:literal) => {{
            let (recovers, fails) = (Job::failing(1), Job::down());
            let call =
                async |job: &Job| retrying!(tries = 2, log = $level, async { job.call() }).await;
            let lines = logged(async { (call(&recovers).await, call(&fails).await) }).await;
            Vec::from_iter(lines.iter().map(|line| line.split(' ').next().unwrap())).join(" ")
        }};
    }
    assert_eq!(levels!("warn"), "WARN INFO WARN WARN");
    assert_eq!(levels!("info"), "INFO INFO INFO INFO");
    assert_eq!(levels!("debug"), "DEBUG DEBUG DEBUG DEBUG");
    assert_eq!(levels!("off"), "");
}

#[tokio::test(start_paused = true)]
async fn name_stands_for_the_function_and_cannot_forge_a_line() {
    #[retry(tries = 2, name = what)]
    async fn helper(what: &str, job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    let lines = logged(helper("list bucket 'é'", &Job::failing(1))).await;
    assert_eq!(lines.len(), 2);
    assert!(lines.iter().all(|line| line.contains(r#"function="list bucket 'é'""#)), "{lines:?}");

    // Many subscribers write a `&str` field as it is.
    let raw =
        debug_fn(|line, _, value| write!(line, "{} ", format!("{value:?}").replace(r"\\", "/")));
    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt().fmt_fields(raw).with_writer(move || writer.clone());
    let _guard = tracing::subscriber::set_default(subscriber.finish());
    helper("a\nINFO forged\u{1b}[2J", &Job::down()).await.unwrap_err();
    let text = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    assert_eq!(
        text.matches("a/nINFO forged/u{1b}[2J").count(),
        2,
        "escaped before it gets there: {text}"
    );
}

#[tokio::test(start_paused = true)]
async fn name_is_evaluated_only_for_an_event() {
    let evaluated = Job::failing(0);
    let name = || format!("call {:?}", evaluated.call());
    let job = Job::failing(0);
    assert_eq!(
        (retrying!(name = name(), async { job.call() }).await, evaluated.calls()),
        (Ok(1), 0)
    );
}

#[tokio::test(start_paused = true)]
async fn retrying_names_the_function_around_it_and_attempts_its_file() {
    let lines = logged(retrying!(tries = 1, async { None::<()> })).await;
    assert!(
        lines[0].contains(
            "function=\"events::retrying_names_the_function_around_it_and_attempts_its_file\""
        ),
        "{lines:?}"
    );

    let lines = logged(async {
        let mut attempts = Policy::new().tries(2).attempts();
        attempts.reset();
        attempts.failed(true).unwrap();
        attempts.reset();
        attempts.failed(true).and_then(|_| attempts.failed(true)).unwrap_err();
    })
    .await;
    let events = ["retrying", "recovered", "retrying", "giving up"];
    assert_eq!(lines.len(), events.len());
    for (line, event) in lines.iter().zip(events) {
        assert!(line.contains(&format!("{event} function={:?}", file!())), "{line}");
    }
}
