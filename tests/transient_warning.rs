//! The warning about a feature that is off. It comes once a process, so this is one test.

use std::error::Error;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use retry_core::{Verdict, transient};

/// The error as a version with no feature gives it: the same text and causes, and another type.
struct OtherVersion<E>(E);

impl<E: Error> fmt::Debug for OtherVersion<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl<E: Error> fmt::Display for OtherVersion<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl<E: Error> Error for OtherVersion<E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.source()
    }
}

/// What is logged while the error, under a context, is judged to be permanent.
fn log_of(error: impl Error + Send + Sync + 'static) -> String {
    let (log, writer) = io::pipe().unwrap();
    let subscriber = tracing_subscriber::fmt().with_writer(Mutex::new(writer)).finish();
    let error = anyhow::Error::new(error).context("fetch");
    assert_eq!(tracing::subscriber::with_default(subscriber, || transient(&error)), Verdict::Stop);
    io::read_to_string(log).unwrap()
}

fn assert_warns_once<E: Error + Send + Sync + 'static>(error: fn() -> E, features: &str) {
    assert_eq!(log_of(error()), "");
    assert_eq!(log_of(Arc::new(error()) as Arc<dyn Error + Send + Sync>), "");

    let log = log_of(OtherVersion(error()));
    assert!(log.contains("WARN retry_core") && log.contains(features), "{log}");
    assert_eq!(log_of(OtherVersion(error())), "");
}

#[test]
fn an_error_of_a_client_that_is_not_recognised_warns_once() {
    assert_eq!(log_of(OtherVersion(fmt::Error)), "");
    assert_warns_once(|| reqwest::Proxy::all("").unwrap_err(), "`reqwest-0_12` or `reqwest-0_13`");
    assert_warns_once(|| tonic::Status::not_found("no key"), "`tonic-0_13` or `tonic-0_14`");
}
