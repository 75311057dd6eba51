//! The expansion is silent under the strictest lints, and needs no prelude. CI runs clippy on this.

#![no_implicit_prelude]
#![forbid(
    unsafe_code,
    unused,
    missing_docs,
    rust_2018_idioms,
    let_underscore_drop,
    trivial_casts,
    trivial_numeric_casts,
    unused_qualifications,
    unused_results,
    unit_bindings
)]
#![forbid(clippy::all, clippy::pedantic, clippy::nursery)]
#![forbid(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    clippy::unreachable,
    clippy::let_underscore_untyped,
    clippy::let_underscore_must_use,
    clippy::allow_attributes,
    clippy::default_numeric_fallback
)]

use ::again::{Budget, Policy, retry};
use ::std::cell::Cell;
use ::std::future::{pending, ready};
use ::std::io;
use ::std::option::Option::{self, None, Some};
use ::std::string::String;
use ::std::time::Duration;
use ::std::vec::Vec;

/// Has a field for each key that can read one.
#[derive(Debug)]
pub struct Client {
    policy: Policy,
    budget: Budget,
    timeout: Duration,
    count: usize,
}

impl Client {
    /// No key.
    #[retry(crate = ::again)]
    pub async fn bare(&self) -> Option<usize> {
        ready(Some(self.count)).await
    }

    /// Each kind of argument.
    #[retry(crate = ::again, clone(batch), keep(cell, log, offset), tries = 4, backoff = "exp", base_ms = 100_000, factor = 1.5)]
    pub async fn arguments(
        self,
        cell: Cell<usize>,
        log: &mut Vec<usize>,
        mut batch: Vec<u8>,
        mut offset: usize,
        (name, _): (String, u8),
    ) -> Option<usize> {
        batch.push(1);
        offset += batch.len() + cell.get() + name.len() + self.count;
        log.push(offset);
        ready(None).await
    }

    /// Every key.
    ///
    /// # Errors
    /// The last one.
    #[retry(
        crate = ::again,
        policy = self.policy,
        timeout = self.timeout,
        deadline_ms = 1_000_000,
        keep(self),
        on_timeout = || self.count = 0,
        attempt = n,
        when = |error| error.kind() == io::ErrorKind::TimedOut,
        when_ok = |count| *count < 3,
        cancel = pending::<()>(),
        on_retry = async |_, _| { self.count += ready(1).await; },
        give_up = async |outcome, _| ready(outcome).await,
        budget = &self.budget,
        share_tries,
        log_error,
    )]
    pub async fn everything(&mut self) -> io::Result<u32> {
        self.count += 1;
        ready(io::Result::Ok(n)).await
    }
}

/// Runs with no runtime.
#[retry(crate = ::again, blocking, base_ms = 0, on_retry = |(), _| log.push(0), give_up = |(), info| Some(info.attempts), keep(log))]
pub fn blocking(log: &mut Vec<u8>) -> Option<u32> {
    log.push(1);
    None
}

/// Consumes a clone.
#[retry(crate = ::again, blocking, clone(text))]
#[must_use]
pub fn consuming(text: String) -> Option<Vec<u8>> {
    Some(text.into_bytes())
}

#[cfg(test)]
mod tests {
    #[::core::prelude::v1::test]
    fn a_renamed_dependency_runs() {
        let mut log = ::std::vec![];
        ::std::assert_eq!(super::blocking(&mut log), super::Some(3));
        ::std::assert_eq!(log, [1, 0, 1, 0, 1]);
    }
}
