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

/// An `Fn`. A direct bound would make any closure one, and give errors from deep inside it. This
/// way there is one, which shows the variable and these names.
pub trait OnlyReadsVariables<A, R> {
    fn run(&self, given: A) -> R;
}

impl<A, R, F: Fn(A) -> R> OnlyReadsVariables<A, R> for F {
    #[inline]
    fn run(&self, given: A) -> R {
        self(given)
    }
}

/// Runs the body of `retrying!`, which can change nothing but what it is `given`.
#[inline]
pub fn name_it_in_keep_or_clone<A, R>(given: A, body: impl OnlyReadsVariables<A, R>) -> R {
    body.run(given)
}

/// An async block that borrows all else takes this by value, even if `T` is `Copy`.
pub struct Moved<T>(pub T);

impl<T> Moved<T> {
    #[inline]
    pub fn take(self) -> T {
        self.0
    }

    /// Gives this type to a closure's parameter, which nothing else would infer in time.
    #[inline]
    pub fn type_of(&self) -> TypeOf<T> {
        TypeOf(PhantomData)
    }
}

pub struct TypeOf<T>(PhantomData<fn(T) -> T>);

impl<T> TypeOf<T> {
    #[inline]
    pub fn typed(&self, parameter: Moved<T>) -> Moved<T> {
        parameter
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
