//! Judges an error of unknown type by its chain of causes.

use core::error::Error;
use core::iter::successors;

use crate::{TimedOut, Transient, Verdict};

pub(super) type Link = dyn Error + 'static;

/// Each gives `None` for a link that is not its own, or that leaves the verdict to its causes.
const JUDGES: &[fn(&Link) -> Option<Verdict>] = &[
    judge_as::<TimedOut>,
    #[cfg(feature = "std")]
    super::io::judge,
    #[cfg(feature = "tokio")]
    judge_as::<tokio::time::error::Elapsed>,
    #[cfg(feature = "http")]
    judge_as::<crate::http::StatusError>,
    #[cfg(any(feature = "reqwest-0_13", feature = "tonic-0_14"))]
    super::hyper::judge,
    #[cfg(feature = "reqwest-0_13")]
    judge_as::<reqwest_0_13::Error>,
    #[cfg(feature = "tonic-0_14")]
    super::tonic::judge,
    #[cfg(feature = "sqlx-0_9")]
    super::sqlx::judge,
];

/// The verdict of the outermost link that is recognised. That one knows what its cause meant: an
/// unexpected end of input under a decoding error is bad data, not a lost connection.
pub(super) fn recognise(error: &Link) -> Option<Verdict> {
    links(error).find_map(judge)
}

pub(super) fn judge(link: &Link) -> Option<Verdict> {
    JUDGES.iter().find_map(|judge| judge(link))
}

/// `error`, then its causes.
pub(super) fn links(error: &Link) -> impl Iterator<Item = &Link> {
    successors(Some(error), |&link| cause(link))
}

fn cause(link: &Link) -> Option<&Link> {
    // `io::Error::source` skips the error that it wraps.
    #[cfg(feature = "std")]
    if let Some(error) = downcast::<std::io::Error>(link) {
        return error.get_ref().map(|wrapped| wrapped as &Link);
    }
    link.source()
}

/// Also sees through `Box<E>` and `Arc<E>`, whose `source` skips the `E`.
pub(super) fn downcast<E: Error + 'static>(link: &Link) -> Option<&E> {
    #[cfg(feature = "std")]
    if let Some(boxed) = link.downcast_ref::<std::boxed::Box<E>>() {
        return Some(boxed);
    } else if let Some(shared) = link.downcast_ref::<std::sync::Arc<E>>() {
        return Some(shared);
    }
    link.downcast_ref()
}

pub(super) fn judge_as<E: Error + Transient + 'static>(link: &Link) -> Option<Verdict> {
    downcast::<E>(link).map(E::verdict)
}

#[diagnostic::do_not_recommend]
impl Transient for dyn Error {
    fn verdict(&self) -> Verdict {
        recognise(self).unwrap_or(Verdict::Stop)
    }
}

#[diagnostic::do_not_recommend]
impl Transient for dyn Error + Send {
    fn verdict(&self) -> Verdict {
        Link::verdict(self)
    }
}

#[diagnostic::do_not_recommend]
impl Transient for dyn Error + Send + Sync {
    fn verdict(&self) -> Verdict {
        Link::verdict(self)
    }
}
