//! The closure forms of a policy. They are written with the macros, so there is no second loop.

// A build with no default timer and no threads has none of them.
#![allow(unused_imports)]

use core::any::type_name;

use retry_macro::{retry, retrying};

use super::outcome::Outcome;
use crate::engine::Policy;
use crate::info::Verdict;

#[cfg(any(
    all(feature = "tokio", not(all(target_family = "wasm", target_os = "unknown"))),
    all(feature = "wasm", target_family = "wasm", target_os = "unknown")
))]
#[cfg_attr(docsrs, doc(auto_cfg = false), doc(cfg(any(feature = "tokio", feature = "wasm"))))]
// An `async fn` would keep its arguments twice.
#[allow(clippy::manual_async_fn)]
impl Policy {
    /// Awaits `operation()` until it gives `Ok` or `Some`, or the policy gives up and returns
    /// the last outcome.
    ///
    /// For hooks, time limits or `&mut self`, use [`retrying!`](crate::retrying). **What the
    /// closure changes stays changed**, as under `keep`.
    ///
    /// ```
    /// # tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(async {
    /// # async fn query(id: u32) -> std::io::Result<u32> { Ok(id) }
    /// let row = retry_core::Policy::new().tries(5).run(|| query(7)).await;
    /// # assert_eq!(row.unwrap(), 7);
    /// # });
    /// ```
    #[retry(crate = crate, policy = self, name = type_name::<F>(), keep(operation))]
    pub fn run<F, Fut, R>(self, mut operation: F) -> impl Future<Output = R>
    where
        F: FnMut() -> Fut,
        Fut: Future<Output = R>,
        R: Outcome,
    {
        async move { crate::__in_place!(operation()).await }
    }

    /// Like [`run`](Self::run), but retries only the errors for which `when` gives `true` or a
    /// [`Verdict`] to that effect.
    #[retry(
        crate = crate,
        policy = self,
        name = type_name::<F>(),
        when = |error| V::into(when(error)),
        keep(operation)
    )]
    pub fn run_when<F, Fut, R, V>(
        self,
        mut operation: F,
        mut when: impl FnMut(&R::Error) -> V,
    ) -> impl Future<Output = R>
    where
        F: FnMut() -> Fut,
        Fut: Future<Output = R>,
        R: Outcome,
        V: Into<Verdict>,
    {
        async move { crate::__in_place!(operation()).await }
    }
}

#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
#[cfg_attr(docsrs, doc(auto_cfg = false), doc(cfg(feature = "std")))]
impl Policy {
    /// Calls `operation` until it gives `Ok` or `Some`, or the policy gives up and returns the last
    /// outcome. The waits put the thread to sleep.
    ///
    /// ```
    /// let mut replies = [None, Some(7)].into_iter();
    /// let reply = retry_core::Policy::new().base_ms(1).run_blocking(|| replies.next()?);
    /// assert_eq!(reply, Some(7));
    /// ```
    pub fn run_blocking<F: FnMut() -> R, R: Outcome>(&self, operation: F) -> R {
        self.run_blocking_when(operation, |_| true)
    }

    /// Like [`run_blocking`](Self::run_blocking), but retries only the errors for which `when`
    /// gives `true` or a [`Verdict`] to that effect.
    pub fn run_blocking_when<F: FnMut() -> R, R: Outcome, V: Into<Verdict>>(
        &self,
        mut operation: F,
        mut when: impl FnMut(&R::Error) -> V,
    ) -> R {
        retrying!(
            crate = crate,
            blocking,
            policy = self,
            name = type_name::<F>(),
            when = |error| V::into(when(error)),
            keep(operation),
            { operation() }
        )
    }
}
