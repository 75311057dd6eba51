//! Retries by HTTP status, after the wait that the server asks for.
//!
//! Needs the `http` feature, which `reqwest-0_13` turns on.
//!
//! The statuses 408, 429, 500, 502, 503 and 504 are retried. The wait is read from `retry-after-ms`,
//! or else from `Retry-After` as seconds or a date.
//!
//! A function that returns the response takes `when_ok = transient`. One that goes on to read the
//! body calls [`check_status`](CheckStatus::check_status) and takes `when = transient`.

mod retry_after;
mod status;
mod status_error;

pub use status::verdict;
pub use status_error::{CheckStatus, StatusError};
