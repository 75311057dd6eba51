//! Which runs are made, and what ends the check.

use std::cell::{Cell, RefCell};

use retry_core::testing::{Scope, assert_repeatable};
use retry_core::{retry, retrying};

use crate::fails;
use crate::mistakes::{Api, charge, charged};
use crate::support::{Failed, Job, sleep_ms};

#[tokio::test(start_paused = true)]
async fn one_run_for_each_suspension_of_each_attempt_and_each_success() {
    #[retry(
        tries = 2, attempt = n, timeout_ms = 50,
        on_timeout = || trace.borrow_mut().push('T'), on_retry = |_, _| trace.borrow_mut().push('R'),
    )]
    async fn traced(trace: &RefCell<String>) -> Result<(), Failed> {
        for step in if n == 1 { "a" } else { "bc" }.chars() {
            trace.borrow_mut().push(step);
            sleep_ms(1).await;
        }
        if n == 1 { Err(Failed(n)) } else { Ok(()) }
    }
    let mut traces = Vec::new();
    let check = assert_repeatable(async || {
        let trace = RefCell::default();
        let result = traced(&trace).await;
        traces.push(trace.take());
        result
    });
    let ((), retries) = Scope::new().run(check).await;
    // The plain runs look for one more suspension, and find none.
    assert_eq!(traces, ["aRbc", "aTaRbc", "aRbc", "aRbcbc", "aRbTbc", "aRbcTbc", "aRbc"]);
    assert_eq!(retries.len(), traces.len());
}

#[tokio::test(start_paused = true)]
async fn the_runs_go_on_past_one_that_happened_not_to_suspend() {
    for (suspensions, runs) in [(&[0][..], 2), (&[2, 2, 0, 2], 5)] {
        let mut made = 0;
        assert_repeatable(|| {
            let suspensions = suspensions[made.min(suspensions.len() - 1)];
            made += 1;
            async move {
                let call = retrying!(async {
                    for _ in 0..suspensions {
                        sleep_ms(1).await;
                    }
                    Some(())
                });
                call.await
            }
        })
        .await;
        // Undisturbed, a lost reply, and if it suspends, a drop at each point and at one more.
        assert_eq!(made, runs);
    }
}

#[tokio::test(start_paused = true)]
async fn an_outer_function_is_blamed_for_repeating_a_safe_inner_one() {
    #[retry]
    async fn checkout(api: &Api) -> Result<(), Failed> {
        charge(api, Some(api.charged.get())).await
    }
    fails(assert_repeatable(|| charged(checkout)), &["::checkout` is not safe"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_a_disturbed_run_is_reported_with_its_disturbance() {
    let check = assert_repeatable(async || {
        let token = Cell::new(Some(7));
        retrying!(blocking, { Some(token.take().expect("the token is spent")) })
    });
    fails(check, &["its reply is lost", "disturbed: a panic: the token is spent"]).await;
}

#[tokio::test]
#[should_panic(expected = "its own message")]
async fn a_panic_in_the_undisturbed_run_passes_through() {
    assert_repeatable::<()>(async || panic!("its own message")).await;
}

#[tokio::test(start_paused = true)]
async fn a_scenario_that_varies_by_itself_blames_no_function() {
    let job = Job::failing(0);
    let check = assert_repeatable(async || retrying!(blocking, { job.call() }));
    fails(check, &["different results with no disturbance", "first: Ok(1)"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_scenario_must_call_a_retried_function_in_its_own_task() {
    fails(assert_repeatable(async || 7), &["called no retried function"]).await;
    let spawns = async || tokio::spawn(retrying!(async { Some(7) })).await.unwrap();
    fails(assert_repeatable(spawns), &["called no retried function", "spawned tasks"]).await;
}

struct Bank<T>(T);

impl<T> Bank<T> {
    /// As under `rolled_back`: no failure after the COMMIT was sent is retried.
    #[retry(when = |_| false, timeout_ms = 50)]
    async fn transfer<U>(&self, api: &Api, _: U) -> Result<(), Failed> {
        api.post(None, 5).await
    }
}

#[tokio::test(start_paused = true)]
async fn an_exempt_function_loses_no_reply_and_is_not_dropped_at_its_commit() {
    let check = |key| {
        assert_repeatable(move || {
            charged(async move |api| Bank(0).transfer(api, "").await.and(charge(api, key).await))
        })
    };
    fails(check(Some(1)), &["::transfer", "` is not safe", "add `.except("]).await;
    for name in ["transfer", "Bank::transfer", "repeatable::rules::Bank::transfer"] {
        check(Some(1)).except(name).await;
    }
    fails(check(None).except("transfer"), &["::charge` is not safe"]).await;
    fails(check(Some(1)).except("fer"), &[r#"`except("fer")` names none"#, "::charge"]).await;
    assert_eq!(format!("{:?}", check(None).except("x")), r#"Repeatable { except: ["x"], .. }"#);
}
