//! Each way to retry is disturbed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use retry_core::testing::assert_repeatable;
use retry_core::{Hedge, Policy, retry, retrying};

use crate::fails;
use crate::mistakes::{Api, charged};
use crate::support::{Failed, ms, sleep_ms};

static HEDGE: Hedge = Hedge::new(0.05).after(ms(1_000));

/// `call` must pass with a key, and without one be blamed under `name`.
async fn needs_a_key(name: &str, call: impl AsyncFn(&Api, Option<u32>) -> Result<(), Failed>) {
    let check = |key| {
        let call = &call;
        assert_repeatable(move || charged(async move |api| call(api, key).await))
    };
    check(Some(1)).await;
    fails(check(None), &[&format!("{name}` is not safe"), " disturbed: 10"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_macro() {
    needs_a_key("::the_macro", async |api, key| retrying!(api.post(key, 5)).await).await;
    needs_a_key("::the_macro", async |api, key| retrying!(blocking, { api.apply(key, 5) })).await;
    needs_a_key("`pay", async |api, key| retrying!(name = "pay", api.post(key, 5)).await).await;
}

#[tokio::test(start_paused = true)]
async fn closures() {
    let policy = Policy::new();
    needs_a_key("::closures", async |api, key| policy.run(|| api.post(key, 5)).await).await;
    needs_a_key("::closures", async |api, key| policy.run_blocking(|| api.apply(key, 5))).await;
}

#[tokio::test(start_paused = true)]
async fn with_many_keys() {
    #[retry(
        timeout_ms = 50, deadline_ms = 500, share_tries, cancel = sleep_ms(900), when = |_| false,
        when_ok = |()| false, on_retry = async |_, _| sleep_ms(1).await,
    )]
    async fn limited(api: &Api, key: Option<u32>) -> Result<(), Failed> {
        api.post(key, 5).await
    }
    #[retry(hedge = &HEDGE, timeout_ms = 50, deadline_ms = 500, share_tries)]
    async fn hedged(api: &Api, key: Option<u32>) -> Result<(), Failed> {
        api.post(key, 5).await
    }
    needs_a_key("::limited", limited).await;
    needs_a_key("::hedged", hedged).await;
}

#[tokio::test(start_paused = true)]
async fn a_hedged_body_must_bear_running_twice_at_once() {
    async fn insert_if_absent(rows: &RefCell<Vec<u32>>) -> Result<(), Failed> {
        if rows.borrow().is_empty() {
            sleep_ms(1).await;
            rows.borrow_mut().push(7);
            sleep_ms(1).await;
        }
        Ok(())
    }
    let rows = async |is_hedged| {
        let rows = RefCell::default();
        let result = match is_hedged {
            true => retrying!(hedge = &HEDGE, insert_if_absent(&rows)).await,
            false => retrying!(insert_if_absent(&rows)).await,
        };
        result.map(|()| rows.take())
    };
    assert_repeatable(|| rows(false)).await;
    let parts = ["a hedge's duplicate at its suspension 1", " disturbed: Ok([7, 7])"];
    fails(assert_repeatable(|| rows(true)), &parts).await;
}

#[tokio::test(start_paused = true)]
async fn a_forced_duplicate_has_a_number_of_its_own() {
    let (numbers, never) = (RefCell::new(BTreeSet::new()), Hedge::new(0.0));
    assert_repeatable(|| {
        retrying!(hedge = &never, attempt = n, async {
            numbers.borrow_mut().insert(n);
            sleep_ms(1).await;
            Some(())
        })
    })
    .await;
    assert_eq!(numbers.take(), [1, 2].into());
}

#[tokio::test(start_paused = true)]
async fn a_dropped_race_is_gone_before_on_timeout() {
    let hooks = Cell::new(0);
    assert_repeatable(async || {
        let lock = tokio::sync::Mutex::new(());
        retrying!(
            hedge = &HEDGE,
            timeout_ms = 50,
            on_timeout = || hooks.set(hooks.get() + u32::from(lock.try_lock().is_ok())),
            async {
                let _held = lock.lock().await;
                sleep_ms(1).await;
                Some(())
            }
        )
        .await
    })
    .await;
    assert_eq!(hooks.get(), 1);
}
