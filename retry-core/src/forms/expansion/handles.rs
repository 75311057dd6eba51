//! Finds the `Budget`, `Throttle`, `Breaker` or `Hedge` in the value of its key.

use core::marker::PhantomData;
use core::ops::Deref;

/// `Via` spells out the way to the `T`, which keeps the impls from overlapping.
#[diagnostic::on_unimplemented(
    message = "expected a `&{T}`, not `{Self}`",
    label = "give a reference to a `static` or a field, an `Arc`, or an `Option` of those"
)]
pub trait Handle<T, Via> {
    fn get(&self) -> Option<&T>;
}

pub struct Itself;
pub struct Pointer<Via>(PhantomData<Via>);
pub struct Optional<Via>(PhantomData<Via>);

#[diagnostic::do_not_recommend]
impl<T> Handle<T, Itself> for T {
    #[inline]
    fn get(&self) -> Option<&T> {
        Some(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T, Via, P: Deref<Target: Handle<T, Via>>> Handle<T, Pointer<Via>> for P {
    #[inline]
    fn get(&self) -> Option<&T> {
        P::Target::get(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T, Via, H: Handle<T, Via>> Handle<T, Optional<Via>> for Option<H> {
    #[inline]
    fn get(&self) -> Option<&T> {
        self.as_ref()?.get()
    }
}

#[inline]
pub fn handle<T, Via>(handle: &impl Handle<T, Via>) -> Option<&T> {
    handle.get()
}

#[diagnostic::on_unimplemented(
    message = "this call makes a new value at each use, which calls could not share",
    label = "keep the value in a `static` or a field, and give a reference to it"
)]
pub trait Lasting {}

#[diagnostic::do_not_recommend]
impl<Via> Lasting for Pointer<Via> {}

#[diagnostic::do_not_recommend]
impl<Via: Lasting> Lasting for Optional<Via> {}

/// For the result of a call, which must point to something that outlasts it.
#[inline]
pub fn returned_handle<T, Via: Lasting>(handle: &impl Handle<T, Via>) -> Option<&T> {
    handle.get()
}

/// A borrow of a `const` is not `'static`. The compiler prints this name when it says so.
#[inline]
pub fn make_this_const_a_static<T: 'static>(_: T) {}
