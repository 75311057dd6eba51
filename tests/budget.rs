//! `Budget`.

mod support;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use retry_core::{Budget, Policy, Reason, Verdict, retry};
use support::{Failed, Job, ms, sleep_ms};
use tokio::task::JoinSet;

#[retry(blocking, tries = "unlimited", base_ms = 0, budget = budget)]
fn call(budget: &Budget, job: &Job) -> Result<u32, Failed> {
    job.call()
}

fn succeed(budget: &Budget, times: u32) {
    (0..times).for_each(|_| assert_eq!(call(budget, &Job::failing(0)), Ok(1)));
}

/// Empties the budget, and gives the retries that it held.
fn drain(budget: &Budget) -> u32 {
    call(budget, &Job::down()).unwrap_err().0 - 1
}

#[tokio::test(start_paused = true)]
async fn an_outage_costs_the_budget_and_no_more_and_retries_come_back() {
    static BUDGET: Budget = Budget::new(0.1, 20);
    #[retry(tries = 4, budget = &BUDGET)]
    async fn run(job: Arc<Job>) -> Result<u32, Failed> {
        job.call_taking(1).await
    }
    let server = Arc::new(Job::down());
    JoinSet::from_iter((0..10_000).map(|_| run(server.clone()))).join_all().await;
    assert_eq!(server.calls(), 10_020);

    succeed(&BUDGET, 20);
    assert_eq!(run(Arc::new(Job::down())).await, Err(Failed(3)));
}

#[test]
fn a_success_earns_the_ratio_exactly() {
    for (ratio, successes, retries) in [
        (0.6, 10, 6),
        (0.1, 9, 0),
        (0.1, 10, 1),
        (1.0 / 3.0, 3, 1),
        (1.0 / 17.0, 17, 1),
        (0.00001, 99_999, 0),
        (0.00001, 100_000, 1),
        (2.5, 2, 5),
    ] {
        let budget = Budget::new(ratio, 10);
        assert_eq!(drain(&budget), 10);
        succeed(&budget, successes);
        assert_eq!(
            (budget.available(), drain(&budget)),
            (retries, retries),
            "{ratio} × {successes}"
        );
    }
}

#[test]
fn senseless_budgets() {
    for (ratio, capacity, after_one_success) in
        [(f64::NAN, 2, 0), (-1.0, 2, 0), (f64::INFINITY, 2, 2), (1.0, 0, 0)]
    {
        let budget = Budget::new(ratio, capacity);
        drain(&budget);
        succeed(&budget, 1);
        assert_eq!(budget.available(), after_one_success);
    }
    assert_eq!(Budget::new(1.0, u32::MAX).available(), u32::MAX);
    assert_eq!(format!("{:?}", Budget::new(0.1, 20)), "Budget { available: 20, capacity: 20, .. }");
}

#[tokio::test(start_paused = true)]
async fn a_retry_refused_for_another_reason_takes_no_token() {
    #[retry(
        policy = policy,
        budget = budget,
        when = |_| verdict,
        cancel = sleep_ms(cancel_ms),
        on_retry = |error, _| if hook_fails { Err(*error) } else { Ok(()) },
        give_up = |_, info| Ok(info.reason),
    )]
    async fn run(
        budget: Arc<Budget>,
        policy: Policy,
        verdict: Verdict,
        cancel_ms: u64,
        hook_fails: bool,
    ) -> Result<Reason, Failed> {
        sleep_ms(2).await;
        Err(Failed(1))
    }
    let (budget, new, never) = (Arc::new(Budget::new(0.0, 1)), Policy::new(), 1_000_000);
    for (policy, verdict, cancel_ms, hook_fails, reason) in [
        (new.tries(1), Verdict::Retry, never, false, Reason::Exhausted),
        (new, Verdict::Stop, never, false, Reason::Permanent),
        (new.max_elapsed_ms(5), Verdict::Retry, never, false, Reason::OutOfTime),
        (new, Verdict::After(ms(never)), never, false, Reason::WaitTooLong),
        (new, Verdict::Retry, 1, false, Reason::Cancelled),
        (new, Verdict::Retry, 50, false, Reason::Cancelled),
        (new, Verdict::Retry, never, true, Reason::HookFailed),
    ] {
        assert_eq!(run(budget.clone(), policy, verdict, cancel_ms, hook_fails).await, Ok(reason));
        assert_eq!(budget.available(), 1, "{reason}");
    }
    assert_eq!(
        run(budget.clone(), new, Verdict::Retry, never, false).await,
        Ok(Reason::OverBudget)
    );
}

#[test]
fn a_value_that_when_ok_turns_down_earns_nothing() {
    #[retry(blocking, base_ms = 0, budget = budget, when = |()| true, when_ok = |ready| !ready)]
    fn poll(budget: &Budget, ready: bool) -> Option<bool> {
        Some(ready)
    }
    let budget = Budget::new(1.0, 5);
    assert_eq!((poll(&budget, false), budget.available()), (Some(false), 3));
    assert_eq!((poll(&budget, true), budget.available()), (Some(true), 4));
}

#[test]
fn no_token_is_lost_or_made_up_under_threads() {
    // Large enough that earnings never meet the cap.
    let budget = Budget::new(0.25, 50_000);
    drain(&budget);
    let spent = AtomicU32::new(0);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..5_000 {
                    succeed(&budget, 7);
                    spent.fetch_add(drain(&budget), Relaxed);
                }
            });
        }
    });
    assert_eq!(spent.into_inner() + budget.available(), 4 * 5_000 * 7 / 4);
}

#[tokio::test(start_paused = true)]
async fn a_budget_may_come_through_a_pointer_an_option_or_a_call() {
    use std::sync::{Arc, LazyLock};

    use retry_core::retrying;

    static LAZY: LazyLock<Budget> = LazyLock::new(|| Budget::new(0.0, 9));
    macro_rules! calls {
        ($budget:expr) => {{
            let job = Job::down();
            retrying!(tries = 2, budget = $budget, async { job.call() }).await.unwrap_err().0
        }};
    }
    assert_eq!([calls!(&LAZY), calls!(Some(&LAZY))], [2; 2]);
    assert_eq!(LAZY.available(), 7);

    let (some, none) = (Some(Arc::new(Budget::new(0.0, 2))), None::<Arc<Budget>>);
    let calls = [calls!(some), calls!(some.clone()), calls!(some.as_deref()), calls!(&none)];
    assert_eq!(calls, [2, 2, 1, 2]);
}

// An older compiler lets no constant refer to a static that can change.
#[rustversion::since(1.90)]
#[tokio::test(start_paused = true)]
async fn a_constant_may_refer_to_a_static_budget() {
    use std::sync::LazyLock;

    static LAZY: LazyLock<Budget> = LazyLock::new(|| Budget::new(0.0, 9));
    const ALIAS: &LazyLock<Budget> = &LAZY;
    let call = retry_core::retrying!(tries = 2, budget = ALIAS, async { None::<()> });
    assert_eq!((call.await, LAZY.available()), (None, 8));
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_free_only_under_a_throttle() {
    use retry_core::{Throttle, Verdict, retrying};

    for (throttle, verdict, left) in [
        (Some(Throttle::new()), Verdict::BUSY, 5),
        (Some(Throttle::new()), Verdict::Retry, 3),
        (None, Verdict::BUSY, 3),
    ] {
        let budget = Budget::new(0.0, 5);
        let call = retrying!(when = |()| verdict, budget = budget, throttle = throttle, async {
            None::<()>
        });
        assert_eq!((call.await, budget.available()), (None, left));
    }
}
