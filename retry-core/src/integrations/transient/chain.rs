//! Walks an error's chain of causes.

use core::error::Error;
use core::iter::successors;

pub(super) type Link = dyn Error + 'static;

/// `error`, then its causes.
pub(super) fn links(error: &Link) -> impl Iterator<Item = &Link> {
    successors(Some(error), |&link| cause(link))
}

pub(super) fn cause(link: &Link) -> Option<&Link> {
    wrapped(link).or_else(|| link.source())
}

/// The error inside a wrapper whose `source` skips it.
#[cfg(feature = "std")]
pub(super) fn wrapped(link: &Link) -> Option<&Link> {
    use std::sync::Arc;

    if let Some(error) = downcast::<std::io::Error>(link) {
        return Some(error.get_ref()?);
    }
    #[cfg(feature = "reqwest-middleware-0_4")]
    match downcast(link) {
        Some(reqwest_middleware_0_4::Error::Reqwest(error)) => return Some(error),
        Some(reqwest_middleware_0_4::Error::Middleware(error)) => return Some(in_anyhow(error)),
        None => {}
    }
    #[cfg(feature = "reqwest-middleware-0_5")]
    match downcast(link) {
        Some(reqwest_middleware_0_5::Error::Reqwest(error)) => return Some(error),
        Some(reqwest_middleware_0_5::Error::Middleware(error)) => return Some(in_anyhow(error)),
        None => {}
    }
    let shared = link.downcast_ref::<Arc<dyn Error + Send + Sync>>().map(|error| &**error as &Link);
    shared.or_else(|| link.downcast_ref::<Arc<Link>>().map(Arc::as_ref))
}

#[cfg(not(feature = "std"))]
fn wrapped(_: &Link) -> Option<&Link> {
    None
}

/// anyhow keeps a boxed error in a private wrapper, which only its own `downcast_ref` opens.
#[cfg(feature = "anyhow")]
pub(super) fn in_anyhow(error: &anyhow::Error) -> &Link {
    match error.downcast_ref::<std::boxed::Box<dyn Error + Send + Sync>>() {
        Some(boxed) => &**boxed,
        None => error.as_ref(),
    }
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
