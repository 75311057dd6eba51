//! The errors and responses of reqwest, and the error of reqwest-middleware.

use super::chain::{Link, downcast};
use super::connection;
use super::predicate::Transient;
use crate::Verdict;
use crate::http::{self, CheckStatus, StatusError};

macro_rules! rules {
    ($version:ident, $reqwest:ident) => {
        pub(super) mod $version {
            use $reqwest::{Error, Response};

            use super::*;

            pub(crate) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
                let error = downcast::<Error>(link)?;
                #[cfg(not(target_arch = "wasm32"))]
                let is_unreachable = error.is_connect() && blames_the_network(error);
                // A browser does not say why `fetch` failed.
                #[cfg(target_arch = "wasm32")]
                let is_unreachable = error.is_request();

                Some(if let Some(status) = error.status() {
                    status.verdict()
                } else if error.is_builder() || error.is_redirect() {
                    Verdict::Stop
                } else if error.is_timeout() {
                    Verdict::Retry
                } else if is_unreachable {
                    connection::verdict(error)
                } else {
                    // A cut body and bad JSON are both `is_decode`: only the cause tells them apart.
                    of_causes.unwrap_or(Verdict::Stop)
                })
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
        }
    };
}

#[cfg(feature = "reqwest-0_12")]
rules!(v0_12, reqwest_0_12);
#[cfg(feature = "reqwest-0_13")]
rules!(v0_13, reqwest_0_13);

/// A bad certificate or a refused proxy login also fails to connect, but is not among these.
#[cfg(not(target_arch = "wasm32"))]
fn blames_the_network(error: &Link) -> bool {
    use std::string::ToString;

    /// The types of these errors are private, and most have no source.
    const MESSAGES: &[&str] = &[
        "dns error",
        "error resolving for socks proxy",
        // Any status but 200 and 407: hyper-util does not keep which.
        "tunnel error: unsuccessful",
        "tunnel error: unexpected end of file",
        "SOCKS error: failed to create underlying connection",
        "SOCKS error: io error during SOCKS handshake",
        "SOCKS error: general server failure",
        "SOCKS error: network unreachable",
        "SOCKS error: host unreachable",
        "SOCKS error: connection refused",
        "SOCKS error: ttl expired",
        "SOCKS error: server failed to execute command",
    ];
    super::chain::links(error).any(|link| match downcast::<std::io::Error>(link) {
        Some(error) => error.raw_os_error().is_some(),
        None => {
            let text = link.to_string();
            MESSAGES.iter().any(|message| text.starts_with(message))
        }
    })
}

#[cfg(any(feature = "reqwest-middleware-0_4", feature = "reqwest-middleware-0_5"))]
macro_rules! middleware_from {
    ($error:ty: $($own:ty),*) => {$(
        /// Gives `Middleware`.
        impl From<$own> for $error {
            fn from(error: $own) -> Self {
                Self::middleware(error)
            }
        }
    )*};
}

#[cfg(feature = "reqwest-middleware-0_4")]
middleware_from!(reqwest_middleware_0_4::Error: crate::TimedOut, crate::Rejected);
#[cfg(feature = "reqwest-middleware-0_5")]
middleware_from!(reqwest_middleware_0_5::Error: crate::TimedOut, crate::Rejected);
