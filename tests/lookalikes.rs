//! Correct code that resembles what the macros refuse or rewrite. They read tokens, not types.

#![deny(warnings)]

mod support;

use std::cell::Cell;
use std::future::{Ready, ready};
use std::sync::Arc;

use retry_core::{Budget, retry, retrying};
use support::{Failed, Job, ms};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Copy)]
struct Cursor {
    offset: u32,
}

#[test]
fn a_move_closure_may_read_what_is_kept_and_change_a_field_of_that_name() {
    #[retry(blocking, base_ms = 0, keep(cursor, offset))]
    fn run(job: &Job, mut cursor: Cursor, mut offset: u32) -> Result<u32, Failed> {
        (cursor.offset, offset) = (cursor.offset + 1, offset + 10);
        let mut other = Cursor { offset };
        let mut sum = move || {
            other.offset += cursor.offset + 100;
            other.offset
        };
        job.call().map(|_| sum())
    }
    assert_eq!(run(&Job::failing(1), Cursor { offset: 0 }, 0), Ok(122));
}

#[test]
fn a_field_is_not_the_argument_of_that_name() {
    #[retry(blocking, base_ms = 0, on_retry = |_, _| *offset += 1)]
    fn run(job: &Job, cursor: Cursor, offset: &mut u32) -> Result<u32, Failed> {
        job.call().map(|_| cursor.offset)
    }
    let mut offset = 0;
    assert_eq!((run(&Job::failing(2), Cursor { offset: 7 }, &mut offset), offset), (Ok(7), 2));
}

#[test]
fn a_mut_in_the_signature_of_a_callback_needs_no_keep() {
    #[retry(blocking, base_ms = 0)]
    fn run(job: &Job, first: fn(&mut u32), second: impl Fn(&mut u32)) -> Result<u32, Failed> {
        let mut number = job.call()?;
        first(&mut number);
        second(&mut number);
        Ok(number)
    }
    assert_eq!(run(&Job::failing(1), |number| *number += 1, |number| *number *= 2), Ok(6));
}

#[test]
fn a_macro_call_or_an_attribute_may_begin_the_body() {
    #[retry(blocking, base_ms = 0)]
    fn with_a_macro(job: &Job) -> Option<()> {
        assert!(job.call().is_err());
        None
    }
    #[retry(blocking, base_ms = 0)]
    fn with_an_attribute(job: &Job) -> Result<u32, Failed> {
        #[cfg(any())]
        return Ok(0);
        job.call()
    }
    let job = Job::down();
    assert_eq!((with_a_macro(&job), with_an_attribute(&job)), (None, Err(Failed(6))));
}

#[test]
fn a_function_that_skips_a_cache_is_not_the_lookup_of_cached() {
    #[retry(blocking, base_ms = 0)]
    fn run(job: &Job) -> Result<u32, Failed> {
        let call_no_cache = || job.call();
        call_no_cache()
    }
    assert_eq!(run(&Job::failing(2)), Ok(3));
}

#[derive(Clone)]
struct Client {
    job: Arc<Job>,
    sent: u32,
    token: CancellationToken,
}

impl Client {
    fn new() -> Self {
        Self { job: Arc::new(Job::failing(2)), sent: 0, token: CancellationToken::new() }
    }

    #[retry(blocking, base_ms = 0, clone(self))]
    fn cloned(mut self) -> Result<u32, Failed> {
        fn one() -> u32 {
            1
        }
        self.sent += one();
        if self.sent > 0 {
            self.sent += 1;
        }
        Job::call(&self.job).map(|_| self.sent)
    }

    #[retry(blocking, base_ms = 0, keep(self), clone(batch))]
    fn kept(mut self, mut batch: Vec<u32>) -> Result<u32, Failed> {
        self.sent += batch.drain(..).sum::<u32>();
        self.job.call().map(|_| self.sent)
    }
}

#[test]
fn self_is_cloned_or_kept_whatever_stands_around_it() {
    assert_eq!((Client::new().cloned(), Client::new().kept(vec![1, 2])), (Ok(2), Ok(9)));
}

#[tokio::test(start_paused = true)]
async fn a_signal_that_gets_a_clone_borrows_nothing_and_a_hook_may_read_an_owned_argument() {
    #[retry(
        cancel = CancellationToken::cancelled_owned(client.token.clone()),
        on_retry = async |_, _| client.sent += step.offset,
    )]
    async fn run(client: &mut Client, step: Cursor) -> Option<()> {
        None
    }
    let mut client = Client::new();
    assert_eq!((run(&mut client, Cursor { offset: 5 }).await, client.sent), (None, 10));
}

#[test]
fn a_const_may_name_the_budget_that_a_function_gives() {
    const HOST: String = String::new();
    fn budget_for(_: &str) -> &'static Budget {
        static BUDGET: Budget = Budget::new(0.0, 1);
        &BUDGET
    }
    let job = Job::down();
    let last = retrying!(blocking, base_ms = 0, budget = budget_for(&HOST), job.call());
    assert_eq!(last, Err(Failed(2)));
}

#[tokio::test(start_paused = true)]
async fn an_async_block_inside_a_returned_future_is_not_its_body() {
    #[retry]
    #[allow(clippy::manual_async_fn)]
    fn run(job: &Job) -> impl Future<Output = Result<u32, Failed>> {
        async move {
            let outcome = job.call();
            let inner = async move { outcome };
            inner.await
        }
    }
    assert_eq!(run(&Job::failing(2)).await, Ok(3));
}

#[tokio::test(start_paused = true)]
async fn the_body_of_retrying_may_be_any_expression() {
    struct Request<'a>(&'a Job);
    impl IntoFuture for Request<'_> {
        type Output = Result<u32, Failed>;
        type IntoFuture = Ready<Self::Output>;

        fn into_future(self) -> Self::IntoFuture {
            ready(self.0.call())
        }
    }
    let job = Job::failing(2);
    assert_eq!(retrying!(Request(&job)).await, Ok(3));

    // It is named like a key.
    use tokio::time::timeout;
    let job = Job::down();
    assert!(retrying!(timeout(ms(1), job.call_taking(5))).await.is_err());
    assert_eq!(job.calls(), 3);

    #[allow(unused_parens)]
    let starts_with_a_block = retrying!(blocking, base_ms = 0, ({ &job }.call()));
    assert_eq!(starts_with_a_block, Err(Failed(6)));

    let polls = Cell::new(0);
    let first_even = retrying!(
        blocking,
        base_ms = 0,
        loop {
            polls.set(polls.get() + 1);
            if polls.get() % 2 == 0 {
                break Err::<(), _>(polls.get());
            }
        }
    );
    assert_eq!(first_even, Err(6));
}
