//! What the two predicates make of an error.

use retry_core::{Verdict, rolled_back, transient};

/// The verdicts of `transient` and of `rolled_back`.
pub type Verdicts = [Verdict; 2];

pub const ROLLED_BACK: Verdicts = [Verdict::Retry, Verdict::Retry];
pub const IN_DOUBT: Verdicts = [Verdict::Retry, Verdict::Stop];
pub const PERMANENT: Verdicts = [Verdict::Stop, Verdict::Stop];

/// Also checks that added context and boxing change nothing.
pub fn verdicts(error: sqlx::Error) -> Verdicts {
    let plain = [transient(&error), rolled_back(&error)];
    let error = anyhow::Error::new(error).context("transfer").context("request");
    assert_eq!([transient(&error), rolled_back(&error)], plain, "{error:?}");
    let error: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert_eq!([transient(&error), rolled_back(&error)], plain, "{error:?}");
    plain
}

pub fn code(error: &sqlx::Error) -> String {
    error.as_database_error().and_then(|reply| reply.code()).unwrap_or_default().into_owned()
}
