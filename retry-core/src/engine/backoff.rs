//! The names of the ways in which waits grow and vary.

use core::time::Duration;

/// How the waits grow from one attempt to the next, in multiples of `base`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Backoff {
    /// 1, 1, 1, …
    Fixed,
    /// 1, 2, 3, …
    Linear,
    /// 1, 2, 4, …, or the powers of `factor`.
    #[default]
    Exp,
    /// 1, 1, 2, 3, 5, …
    Fib,
    /// The function's result for the number of the attempt that failed, from 1. `max_wait` and
    /// the jitter still apply.
    Custom(fn(u32) -> Duration),
}

/// Custom functions are compared by address.
impl PartialEq for Backoff {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Custom(a), Self::Custom(b)) => core::ptr::fn_addr_eq(*a, *b),
            _ => core::mem::discriminant(self) == core::mem::discriminant(other),
        }
    }
}

impl Eq for Backoff {}

/// How a scheduled wait `d` is randomised, so that clients that failed together do not return
/// together.
///
/// Near `max_wait` the range slides below it, so that they do not line up there either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Jitter {
    /// `d` to 1.5 `d`: below `max_wait`, never less than the schedule says.
    #[default]
    Spread,
    /// 0 to `d`.
    Full,
    /// `d`/2 to `d`.
    Equal,
    /// `base` to 3 × the previous wait, whatever the backoff.
    Decorrelated,
    /// Exactly `d`.
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Randomness {
    Named(Jitter),
    AddMs(u32),
}
