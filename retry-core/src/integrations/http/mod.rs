//! Retries by HTTP status, after the wait that the server asks for.
//!
//! Needs the `http` feature, which the reqwest features turn on.
//!
//! A function that returns the response takes `when_ok = transient`. One that goes on to read the
//! body calls [`check_status`](CheckStatus::check_status) and takes `when = transient`. The
//! manual's page `transient` lists the statuses and headers.

mod header;
mod quota;
mod status;
mod status_error;

pub use status::verdict;
pub use status_error::{CheckStatus, StatusError};
