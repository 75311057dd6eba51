//! An error status as an error that keeps the server's hint.

use core::fmt;
use core::time::Duration;

use http::{HeaderMap, Response, StatusCode};

use super::status::{asked_wait, is_error, verdict};
use crate::Verdict;

/// Stands in for reqwest's `error_for_status`, whose error drops `Retry-After`.
pub trait CheckStatus: Sized {
    /// Gives the response back, or an error if its status is 4xx or 5xx.
    ///
    /// ```
    /// use retry_core::http::CheckStatus;
    /// use std::time::Duration;
    ///
    /// let response = http::Response::builder().status(503).header("retry-after", 7).body(())?;
    /// let error = response.check_status().unwrap_err();
    /// assert_eq!(error.retry_after(), Some(Duration::from_secs(7)));
    /// # Ok::<(), http::Error>(())
    /// ```
    fn check_status(self) -> Result<Self, StatusError>;
}

impl<B> CheckStatus for Response<B> {
    fn check_status(self) -> Result<Self, StatusError> {
        StatusError::check(self.status(), self.headers()).map(|()| self)
    }
}

/// A 4xx or 5xx status, and the wait that came with it.
///
/// It holds no URL and no other header, so printing it gives away no credentials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatusError {
    status: StatusCode,
    retry_after: Option<Duration>,
    pub(crate) verdict: Verdict,
}

impl StatusError {
    /// [`check_status`](CheckStatus::check_status) for any other response type, or for a response
    /// whose body you still want after an error.
    pub fn check(status: StatusCode, headers: &HeaderMap) -> Result<(), Self> {
        if is_error(status) {
            Err(Self {
                status,
                retry_after: asked_wait(status, headers),
                verdict: verdict(status, headers),
            })
        } else {
            Ok(())
        }
    }

    /// The response's status.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// The wait that the response asked for, whether or not its status is retried.
    pub fn retry_after(&self) -> Option<Duration> {
        self.retry_after
    }
}

impl fmt::Display for StatusError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HTTP status {}", self.status)?;
        self.retry_after.map_or(Ok(()), |wait| write!(f, ", retry after {wait:?}"))
    }
}

impl core::error::Error for StatusError {}
