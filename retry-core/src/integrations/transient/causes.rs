//! Judges an error by its chain of causes.

use core::error::Error;

use super::chain::{Link, cause, downcast, links};
use super::predicate::Transient;
use crate::{Rejected, TimedOut, Verdict};

/// Gets a link and the verdict of its causes. Gives `None` for a link that is not its own, or that
/// leaves the verdict to its causes.
type Judge = fn(&Link, Option<Verdict>) -> Option<Verdict>;

const JUDGES: &[Judge] = &[
    judge_as::<TimedOut>,
    #[cfg(feature = "std")]
    super::io::judge,
    #[cfg(feature = "tokio")]
    judge_as::<tokio::time::error::Elapsed>,
    #[cfg(feature = "http")]
    judge_as::<crate::http::StatusError>,
    #[cfg(any(
        feature = "reqwest-0_12",
        feature = "reqwest-0_13",
        feature = "tonic-0_13",
        feature = "tonic-0_14"
    ))]
    super::hyper::judge,
    #[cfg(feature = "reqwest-0_12")]
    super::reqwest::v0_12::judge,
    #[cfg(feature = "reqwest-0_13")]
    super::reqwest::v0_13::judge,
    #[cfg(feature = "tonic-0_13")]
    super::tonic::v0_13::judge,
    #[cfg(feature = "tonic-0_14")]
    super::tonic::v0_14::judge,
    #[cfg(any(feature = "sqlx-0_8", feature = "sqlx-0_9"))]
    super::sqlx::judge,
];

/// The verdict of the outermost link that is recognised. That one knows what its cause meant: an
/// unexpected end of input under a decoding error is bad data, not a lost connection.
fn recognise(error: &Link) -> Option<Verdict> {
    let of_causes = cause(error).and_then(recognise);
    let own = judge(error, of_causes);
    #[cfg(all(feature = "std", feature = "tracing"))]
    if own.is_none() {
        super::unrecognised::warn_of_missing_feature(error);
    }
    own.or(of_causes)
}

pub(super) fn judge(link: &Link, of_causes: Option<Verdict>) -> Option<Verdict> {
    JUDGES.iter().find_map(|judge| judge(link, of_causes))
}

fn judge_as<E: Error + Transient + 'static>(link: &Link, _: Option<Verdict>) -> Option<Verdict> {
    downcast::<E>(link).map(E::verdict)
}

pub(super) fn verdict(error: &Link) -> Verdict {
    recognise(error).filter(|_| !is_rejected(error)).unwrap_or(Verdict::Stop)
}

/// Whatever wraps it, a retry would only press on a server that is being spared.
pub(super) fn is_rejected(error: &Link) -> bool {
    links(error).any(|link| downcast::<Rejected>(link).is_some())
}

macro_rules! judged_by_chain {
    ($($(#[$only:meta])? $error:ty,)*) => {$(
        $(#[$only])?
        #[diagnostic::do_not_recommend]
        impl Transient for $error {
            fn verdict(&self) -> Verdict {
                verdict(self)
            }
        }
    )*};
}

judged_by_chain! {
    dyn Error,
    dyn Error + Send,
    dyn Error + Send + Sync,
    #[cfg(feature = "std")]
    std::io::Error,
    #[cfg(feature = "reqwest-0_12")]
    reqwest_0_12::Error,
    #[cfg(feature = "reqwest-0_13")]
    reqwest_0_13::Error,
    #[cfg(feature = "reqwest-middleware-0_4")]
    reqwest_middleware_0_4::Error,
    #[cfg(feature = "reqwest-middleware-0_5")]
    reqwest_middleware_0_5::Error,
    #[cfg(feature = "tonic-0_13")]
    tonic_0_13::Status,
    #[cfg(feature = "tonic-0_14")]
    tonic_0_14::Status,
    #[cfg(feature = "sqlx-0_8")]
    sqlx_0_8::Error,
    #[cfg(feature = "sqlx-0_9")]
    sqlx_0_9::Error,
}
