//! reqwest's errors and responses.

use reqwest_0_13::{Error, Response};

use super::chain::{Link, downcast};
use super::predicate::Transient;
use crate::Verdict;
use crate::http::{self, CheckStatus, StatusError};

pub(super) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
    let error = downcast::<Error>(link)?;
    Some(if let Some(status) = error.status() {
        status.verdict()
    } else if error.is_builder() || error.is_redirect() {
        Verdict::Stop
    } else if error.is_timeout() {
        Verdict::Retry
    } else {
        // A cut body and bad JSON are both `is_decode`: only the cause tells them apart.
        unreachable_server(error).or(of_causes).unwrap_or(Verdict::Stop)
    })
}

#[cfg(not(all(target_family = "wasm", any(target_os = "unknown", target_os = "none"))))]
fn unreachable_server(error: &Error) -> Option<Verdict> {
    use super::chain::links;

    if error.is_dns() {
        return Some(Verdict::Retry);
    }
    // A bad certificate is `is_connect` too, but does not come from a system call.
    let mut io_errors = links(error).filter_map(downcast::<std::io::Error>);
    let socket_failed = error.is_connect() && io_errors.any(|io| io.raw_os_error().is_some());
    socket_failed.then(|| super::connection::verdict(error))
}

/// A browser does not say why `fetch` failed.
#[cfg(all(target_family = "wasm", any(target_os = "unknown", target_os = "none")))]
fn unreachable_server(error: &Error) -> Option<Verdict> {
    error.is_request().then(|| super::connection::verdict(error))
}

#[diagnostic::do_not_recommend]
impl Transient for Response {
    fn verdict(&self) -> Verdict {
        http::verdict(self.status(), self.headers())
    }
}

impl CheckStatus for Response {
    fn check_status(self) -> Result<Self, StatusError> {
        StatusError::check(self.status(), self.headers()).map(|()| self)
    }
}
