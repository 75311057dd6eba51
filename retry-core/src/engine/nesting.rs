//! `share_tries`. The limit lives in a thread-local only while the function that sets it is being
//! polled, so it reaches what that awaits and nothing else. It is copied in and out: no pointer, no
//! allocation.

use core::cell::Cell;

use super::task::Task;

/// The retries of the functions inside a call.
#[derive(Clone, Copy)]
struct Inner {
    task: Task,
    /// The least that any enclosing call allows. `None` if unlimited.
    allowed: Option<u32>,
    made: u32,
}

std::thread_local! {
    static CURRENT: Cell<Option<Inner>> = const { Cell::new(None) };
}

impl Inner {
    #[inline]
    fn current() -> Option<Self> {
        CURRENT.get().filter(|inner| inner.task == Task::current())
    }

    fn left(self) -> Option<u32> {
        self.allowed.map(|allowed| allowed.saturating_sub(self.made))
    }
}

/// `None` if no call around this one shares its tries.
#[inline]
pub(super) fn tries_left() -> Option<u32> {
    Inner::current().map(|inner| inner.left().unwrap_or(u32::MAX))
}

#[inline]
pub(super) fn count_retry() {
    count(1);
}

#[inline]
fn count(retries: u32) {
    if let Some(inner) = Inner::current() {
        CURRENT.set(Some(Inner { made: inner.made.saturating_add(retries), ..inner }));
    }
}

/// The tries that a call has to spare, on loan to the functions inside it.
#[allow(missing_debug_implementations, reason = "public for expansions only")]
pub struct SharedTries<'a> {
    spare: Option<u32>,
    used: &'a mut u32,
}

impl<'a> SharedTries<'a> {
    #[inline]
    pub(super) fn new(spare: Option<u32>, used: &'a mut u32) -> Self {
        Self { spare, used }
    }

    /// Runs `f` under this limit and the enclosing ones, and charges all of them.
    #[inline]
    pub fn call<R>(&mut self, f: impl FnOnce() -> R) -> R {
        /// Restores the enclosing limit, on a panic too.
        struct Leave<'s, 'a>(&'s mut SharedTries<'a>, Option<Inner>);

        impl Drop for Leave<'_, '_> {
            #[inline]
            fn drop(&mut self) {
                let Self(tries, outer) = self;
                let made = CURRENT.replace(*outer).map_or(0, |inner| inner.made);
                tries.spare = tries.spare.map(|spare| spare.saturating_sub(made));
                *tries.used = tries.used.saturating_add(made);
                count(made);
            }
        }

        let allowed = self.spare.into_iter().chain(Inner::current().and_then(Inner::left)).min();
        let outer = CURRENT.replace(Some(Inner { task: Task::current(), allowed, made: 0 }));
        let _leave = Leave(self, outer);
        f()
    }
}
