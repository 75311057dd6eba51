//! Walks an error's chain of causes.

use core::error::Error;
use core::iter::successors;

pub(super) type Link = dyn Error + 'static;

/// `error`, then its causes.
pub(super) fn links(error: &Link) -> impl Iterator<Item = &Link> {
    successors(Some(error), |&link| cause(link))
}

pub(super) fn cause(link: &Link) -> Option<&Link> {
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
