//! Lends an owned argument to an attempt without costing the future its `Send`.
//!
//! An async block that reads `x` holds `&x`, which is `Send` only if `x` is `Sync`. Holding
//! `&mut x` asks only for `Send`, but needs a `mut` binding, through which the body could change
//! what the next attempt sees. So the expansion makes the binding `mut` and lets method lookup,
//! which tries `&self` first, choose by type: a `Sync` argument is held by `&` and frozen by a
//! shared borrow for the attempt, and any other is held by `&mut`.

pub mod capture {
    use core::marker::PhantomData;
    use core::panic::UnwindSafe;

    pub trait Shared {
        #[inline(always)]
        fn __retry_capture(&self) {}

        #[inline(always)]
        fn __retry_freeze(&self) -> PhantomData<&()> {
            PhantomData
        }
    }

    impl<T: Sync + ?Sized> Shared for T {}

    /// For a type that may hold a `&mut`, which the body is entitled to write through. Such a type
    /// is never `UnwindSafe`.
    pub trait WithoutMutRefs {
        #[inline(always)]
        fn __retry_freeze_if_plain(&self) -> PhantomData<&()> {
            PhantomData
        }
    }

    impl<T: Sync + UnwindSafe + ?Sized> WithoutMutRefs for T {}

    pub trait Unique {
        #[inline(always)]
        fn __retry_capture(&mut self) {}

        #[inline(always)]
        fn __retry_freeze(&mut self) {}

        #[inline(always)]
        fn __retry_freeze_if_plain(&mut self) {}
    }

    impl<T: ?Sized> Unique for T {}
}

/// Keeps a freeze alive up to here.
#[inline(always)]
pub fn thaw<T: Copy>(_: T) {}
