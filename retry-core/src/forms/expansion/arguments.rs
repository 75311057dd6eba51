//! Holds an attempt to the rule: it may read any variable, and change only those that are named.

use core::marker::PhantomData;

/// A shared borrow that holds no pointer, so it asks for no `Sync` and takes no room.
#[inline]
pub fn freeze<T: ?Sized>(_: &T) -> PhantomData<&()> {
    PhantomData
}

/// Keeps a freeze alive up to here.
#[inline]
pub fn thaw(_: PhantomData<&()>) {}

/// Runs the body of `retrying!`. As it is `Fn`, it can change nothing but what it is `given`.
/// The compiler prints this name when it tries to.
#[inline]
pub fn changes_need_keep_or_clone<A, R>(given: A, body: impl Fn(A) -> R) -> R {
    body(given)
}

/// An async block that borrows all else takes this by value, even if `T` is `Copy`.
pub struct Moved<T>(pub T);

impl<T> Moved<T> {
    #[inline]
    pub fn take(self) -> T {
        self.0
    }
}

/// Method lookup makes this `&mut x` of an owned variable, and `&mut *x` of a `&mut`.
pub trait Keep {
    #[inline]
    fn __retry_keep(&mut self) -> &mut Self {
        self
    }
}

impl<T: ?Sized> Keep for T {}
