//! Tells tasks apart. A thread-local that is set around a `block_on` is seen by every task that
//! the thread runs meanwhile, but is meant for one.

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Task(#[cfg(feature = "tokio")] Option<tokio::task::Id>);

impl Task {
    #[inline]
    pub(crate) fn current() -> Self {
        Self(
            #[cfg(feature = "tokio")]
            tokio::task::try_id(),
        )
    }
}
