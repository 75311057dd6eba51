//! The `tracing` events, as a real subscriber prints them.

mod support;

use std::io;
use std::sync::{Arc, Mutex};

use retry_core::{Policy, Reason, retry};
use support::{Failed, Job};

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
    let names = [Exhausted, Permanent, OutOfTime, WaitTooLong, Cancelled, OverBudget, HookFailed]
        .map(|reason| reason.to_string());
    assert_eq!(
        names.join(" "),
        "exhausted permanent out_of_time wait_too_long cancelled over_budget hook_failed"
    );
}
