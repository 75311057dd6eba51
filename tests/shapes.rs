//! Signatures and bodies of every shape. `tests/editions` runs this too.

#![deny(warnings)]

mod support;

use std::error::Error;
use std::fmt::{Debug, Display};
use std::future::Future;
use std::io;
use std::pin::Pin;

use anyhow::{Context, bail};
use futures_util::future::{BoxFuture, FutureExt};
use retry_core::retry;
use support::{Failed, Job, send, sleep_ms};

#[tokio::test(start_paused = true)]
async fn generics_lifetimes_and_impl_trait() {
    #[retry]
    async fn pick<'a, T, const N: usize>(
        job: &Job,
        items: &'a [T; N],
        show: impl Fn(&T) -> String,
    ) -> Result<(&'a T, impl Display), impl Debug>
    where
        T: Sync,
    {
        job.call().map(|_| (&items[N - 1], show(&items[0])))
    }
    let job = Job::failing(2);
    let (last, first) = send(pick(&job, &[1, 2], i32::to_string)).await.unwrap();
    assert_eq!((*last, first.to_string(), job.calls()), (2, "1".to_owned(), 3));
}

#[tokio::test(start_paused = true)]
async fn every_way_out_of_the_body_is_retried() {
    #[retry(tries = 5)]
    async fn exits(job: &Job) -> anyhow::Result<u32> {
        match job.call() {
            Err(Failed(1)) => bail!("by a macro"),
            Err(Failed(2)) => return Err(anyhow::anyhow!("by return")),
            Err(error @ Failed(3)) => Err(error.into()),
            outcome => Ok(outcome.context("by ?")?),
        }
    }
    assert_eq!(send(exits(&Job::failing(4))).await.unwrap(), 5);
    assert_eq!(exits(&Job::down()).await.unwrap_err().downcast_ref(), Some(&Failed(5)));
}

#[tokio::test(start_paused = true)]
async fn a_question_mark_in_a_nested_closure_is_left_alone() {
    #[retry]
    async fn nested(job: &Job) -> Result<bool, Failed> {
        let inner = |n: u32| -> Result<u32, Failed> { Ok(job.call()? + n) };
        Ok(inner(1).is_err())
    }
    let job = Job::down();
    assert_eq!((nested(&job).await, job.calls()), (Ok(true), 1));
}

#[tokio::test(start_paused = true)]
async fn a_body_that_never_reaches_its_end() {
    #[retry]
    async fn serve(job: &Job) -> Result<(), Failed> {
        loop {
            job.call()?;
        }
    }
    assert_eq!(serve(&Job::down()).await, Err(Failed(3)));
}

#[tokio::test(start_paused = true)]
async fn aliases_boxes_and_options() {
    type Alias<T> = Result<T, Failed>;
    struct NoTraits;

    #[retry]
    async fn alias(job: &Job) -> Alias<u32> {
        job.call()
    }
    #[retry]
    async fn io(job: &Job) -> io::Result<u32> {
        job.call().map_err(io::Error::other)
    }
    #[retry]
    async fn boxed(job: &Job) -> Result<Box<dyn Display>, Box<dyn Error>> {
        sleep_ms(1).await;
        if job.calls() == 0 {
            job.call().ok();
            return Err(Box::new(Failed(1)));
        }
        Ok(Box::new(job.call()?))
    }
    #[retry]
    async fn option(job: &Job) -> Option<u32> {
        Some(job.call().ok()? + 10)
    }
    #[retry]
    async fn unbounded(job: &Job) -> Result<u32, NoTraits> {
        job.call().map_err(|_| NoTraits)
    }
    assert_eq!(alias(&Job::failing(2)).await, Ok(3));
    assert_eq!(io(&Job::failing(2)).await.unwrap(), 3);
    assert_eq!(send(boxed(&Job::failing(2))).await.unwrap().to_string(), "3");
    assert_eq!(option(&Job::failing(2)).await, Some(13));
    assert_eq!(option(&Job::failing(3)).await, None);
    assert_eq!(unbounded(&Job::failing(2)).await.ok(), Some(3));
}

#[tokio::test(start_paused = true)]
async fn native_trait_methods_and_defaults() {
    trait Store {
        type Error;

        async fn get(&self) -> Result<u32, Self::Error>;

        #[retry(tries = 2, keep(self))]
        async fn get_twice(&mut self) -> Result<u32, Self::Error> {
            self.get().await
        }
    }
    impl Store for Job {
        type Error = Failed;

        #[retry]
        async fn get(&self) -> Result<u32, Failed> {
            self.call()
        }
    }
    assert_eq!(send(Job::down().get_twice()).await, Err(Failed(6)));
}

#[tokio::test(start_paused = true)]
async fn functions_that_return_one_async_block() {
    trait Store {
        fn get(&self) -> impl Future<Output = Result<u32, Failed>> + Send;
        fn boxed(&self) -> Pin<Box<dyn Future<Output = Option<u32>> + Send + '_>>;
    }
    #[allow(clippy::manual_async_fn)]
    impl Store for Job {
        #[retry]
        fn get(&self) -> impl Future<Output = Result<u32, Failed>> + Send {
            async move { self.call() }
        }

        #[retry]
        fn boxed(&self) -> Pin<Box<dyn Future<Output = Option<u32>> + Send + '_>> {
            Box::pin(async move { self.call().ok() })
        }
    }
    assert_eq!(Job::failing(2).get().await, Ok(3));
    assert_eq!(Job::failing(2).boxed().await, Some(3));
}

#[tokio::test(start_paused = true)]
async fn functions_that_return_an_alias_of_a_future() {
    type Reply<'a> = BoxFuture<'a, Result<u32, Failed>>;

    #[retry(when = |error| error.is::<Failed>())]
    fn boxed(job: &Job) -> BoxFuture<'_, anyhow::Result<u32>> {
        Box::pin(async move { Ok(job.call()?) })
    }
    #[retry]
    fn aliased(job: &Job) -> Reply<'_> {
        Box::pin(async move { Ok(job.call()? + 10) })
    }
    assert_eq!(boxed(&Job::failing(2)).await.unwrap(), 3);
    assert_eq!(aliased(&Job::failing(2)).await, Ok(13));
}

#[tokio::test(start_paused = true)]
async fn stacked_attributes_nest() {
    #[retry(tries = 2)]
    #[retry_core::retry(tries = 3)]
    async fn run(job: Job) -> Result<u32, Failed> {
        job.call()
    }
    assert_eq!(send(run(Job::down())).await, Err(Failed(6)));
}

#[tokio::test(start_paused = true)]
async fn functions_made_by_macro_rules_keep_their_fragments_whole() {
    macro_rules! doubled {
        ($name:ident, $tries:expr, $sum:expr, $output:ty) => {
            #[retry(tries = $tries * 2, base_ms = $sum, backoff = "fixed")]
            async fn $name(job: &Job) -> $output {
                job.call().map(|_| $sum * 2)
            }
        };
    }
    macro_rules! with_body {
        ($name:ident($job:ident: $ty:ty) $backoff:literal $body:block) => {
            #[retry(backoff = $backoff, keep(job))]
            async fn $name($job: $ty) -> Result<u32, Failed> $body
        };
    }
    doubled!(sum, 1 + 1, 2 + 3, Result<u32, Failed>);
    with_body!(given(job: &mut Job) "fixed" { job.call() });

    let job = Job::failing(3);
    assert_eq!((sum(&job).await, job.gaps()), (Ok(10), vec![5, 5, 5]));
    assert_eq!(given(&mut Job::failing(2)).await, Ok(3));
}

#[tokio::test(start_paused = true)]
async fn inner_attributes_and_the_users_own_names_are_left_alone() {
    #[allow(dead_code, non_snake_case)]
    mod shadowed {
        use super::{Failed, Job, retry};

        mod core {}
        mod std {}
        struct Result;
        struct Ok;
        struct Err;
        struct Some;
        struct None;

        #[retry(timeout_ms = 5, deadline_ms = 5000, on_retry = |_, _| (), clone(r#type))]
        pub async fn run(__retry_call: &Job, r#type: String) -> ::std::result::Result<u32, Failed> {
            #![allow(unused_variables)]
            let unused = r#type;
            __retry_call.call()
        }
    }
    assert_eq!(shadowed::run(&Job::failing(2), String::new()).await, Ok(3));
}

#[tokio::test(start_paused = true)]
async fn a_reexported_core() {
    mod facade {
        pub use retry_core as again;
    }
    #[facade::again::retry(crate = facade::again)]
    async fn run(job: &Job) -> Result<u32, Failed> {
        job.call()
    }
    assert_eq!(run(&Job::failing(2)).await, Ok(3));
}

#[tokio::test(start_paused = true)]
async fn a_boxed_async_block_and_an_option_of_a_result_that_when_ok_judges() {
    #[retry]
    fn boxed(job: &Job) -> BoxFuture<'_, Result<u32, Failed>> {
        async move { job.call() }.boxed()
    }
    #[retry(when = |()| false, when_ok = Result::is_err)]
    async fn next(job: &Job) -> Option<Result<u32, Failed>> {
        Some(job.call())
    }
    assert_eq!(boxed(&Job::failing(2)).await, Ok(3));
    assert_eq!(next(&Job::failing(2)).await, Some(Ok(3)));
}
