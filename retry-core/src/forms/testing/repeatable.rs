//! `assert_repeatable`: which runs to make, and what to conclude from them.

use core::cell::RefCell;
use core::fmt::{self, Debug};
use core::future::poll_fn;
use core::panic::{AssertUnwindSafe, Location};
use core::pin::{Pin, pin};
use core::task::{Context, Poll};
use std::boxed::Box;
use std::panic::{catch_unwind, resume_unwind};
use std::rc::Rc;
use std::string::String;
use std::thread;
use std::vec::Vec;

use super::report;
use super::trial::{Attempt, Plan, Trial};
use crate::forms::expansion::probe::Disturbance;

/// Checks that the retried functions that `scenario` calls are safe to repeat.
///
/// The scenario makes its own state, calls the code under test, and returns all that must not
/// change. It runs undisturbed, and then once for each disturbance of each attempt:
///
/// - the attempt is dropped at a point where it suspends, `on_timeout` runs, and it starts again;
/// - its success is thrown away, as if the reply was lost, and it starts again;
/// - with `hedge`, a duplicate starts at a point where it suspends.
///
/// A disturbance has no error, so `when` and `on_retry` do not run, and it uses no try and no wait.
/// Spawned tasks are outside the scenario. Needs the `test-util` feature.
///
/// # Panics
///
/// If a disturbed run panics or gives another result, or if the scenario calls no retried function.
///
/// ```should_panic
/// use retry_core::{retry, testing::assert_repeatable};
/// use std::cell::Cell;
///
/// #[retry]
/// async fn charge(balance: &Cell<u32>, amount: u32) -> std::io::Result<()> {
///     balance.set(balance.get() - amount);
///     Ok(())
/// }
///
/// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
/// // Panics: 95 undisturbed, and 90 after a lost reply.
/// assert_repeatable(async || {
///     let balance = Cell::new(100);
///     charge(&balance, 5).await.unwrap();
///     balance.get()
/// })
/// .await;
/// # });
/// ```
#[track_caller]
pub fn assert_repeatable<'a, T>(scenario: impl AsyncFnMut() -> T + 'a) -> Repeatable<'a>
where
    T: PartialEq + Debug + 'a,
{
    let (exempt, caller) = (Rc::<RefCell<Vec<String>>>::default(), Location::caller());
    let names = Rc::clone(&exempt);
    let check = async move {
        if let Err(finding) = check(scenario, &names.take()).await {
            panic!("assert_repeatable at {caller}: {finding}");
        }
    };
    Repeatable { exempt, check: Box::pin(check) }
}

/// The future that [`assert_repeatable`] returns.
#[must_use = "nothing is checked without `.await` or `.run_blocking()`"]
pub struct Repeatable<'a> {
    exempt: Rc<RefCell<Vec<String>>>,
    check: Pin<Box<dyn Future<Output = ()> + 'a>>,
}

impl Repeatable<'_> {
    /// Leaves a function undisturbed, because its `when` retries only what is known to have had no
    /// effect. A transaction under `rolled_back` is such: it is repeated neither after a lost reply
    /// nor after being dropped at COMMIT. The retried functions around it and inside it are still
    /// disturbed.
    ///
    /// `function` is its `name`, or the end of its path: `"transfer"` or `"Bank::transfer"`. The
    /// check panics if the scenario calls no such function.
    pub fn except(self, function: &str) -> Self {
        self.exempt.borrow_mut().push(function.into());
        self
    }

    /// Makes the check on this thread with no runtime, for a scenario that calls blocking code.
    pub fn run_blocking(self) {
        pollster::block_on(self);
    }
}

impl Future for Repeatable<'_> {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.check.as_mut().poll(cx)
    }
}

impl Debug for Repeatable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repeatable").field("except", &self.exempt.borrow()).finish_non_exhaustive()
    }
}

async fn check<T: PartialEq + Debug>(
    mut scenario: impl AsyncFnMut() -> T,
    exempt: &[String],
) -> Result<(), String> {
    let (expected, Trial { attempts, .. }) = run(&mut scenario, None).await;
    let expected = expected.unwrap_or_else(|panic| resume_unwind(panic));
    if attempts.is_empty() {
        return Err(report::NOTHING_CALLED.into());
    }
    let is_called = |name: &&String| attempts.iter().any(|attempt| is_named(attempt, name));
    if let Some(name) = exempt.iter().find(|name| !is_called(name)) {
        return Err(report::unknown_exemption(name, &attempts));
    }

    let is_exempt = |attempt: &&Attempt| exempt.iter().any(|name| is_named(attempt, name));
    for attempt in attempts.iter().filter(|attempt| !is_exempt(attempt)) {
        let mut plans = first_plans(attempt);
        while let Some(plan) = plans.pop() {
            // The only trace that a run which hangs can leave.
            std::eprintln!("assert_repeatable: {plan}");
            let (result, trial) = run(&mut scenario, Some(plan.clone())).await;
            if result.as_ref().ok() != Some(&expected) {
                let (again, _) = run(&mut scenario, None).await;
                return Err(match (again.as_ref().ok() == Some(&expected), trial.disturbed) {
                    (true, Some(_)) => report::not_repeatable(&plan, &expected, &result),
                    (true, None) => report::unsteady(&expected, &result),
                    (false, _) => report::unsteady(&expected, &again),
                });
            }
            // With real I/O, one run may suspend more often than another.
            let may_go_on = |at: &u32| *at < attempt.suspensions || trial.disturbed.is_some();
            let next = plan.suspension.filter(may_go_on).map(|at| at + 1);
            plans.extend(next.map(|at| Plan { suspension: Some(at), ..plan }));
        }
    }
    Ok(())
}

/// The first plan for each way to disturb `attempt`, as a stack.
fn first_plans(attempt: &Attempt) -> Vec<Plan> {
    let ways = [
        (attempt.is_race, Disturbance::Duplicated, Some(1)),
        (attempt.suspensions > 0, Disturbance::Dropped, Some(1)),
        (attempt.succeeded, Disturbance::ReplyLost, None),
    ];
    let plan = |(applies, disturbance, suspension): (bool, _, _)| {
        applies.then(|| Plan { attempt: attempt.id.clone(), disturbance, suspension })
    };
    ways.into_iter().filter_map(plan).collect()
}

async fn run<T>(
    scenario: &mut impl AsyncFnMut() -> T,
    plan: Option<Plan>,
) -> (thread::Result<T>, Trial) {
    let mut trial = Trial::new(plan);
    // In a block, so that what a plain closure does before it gives its future is inside too.
    let mut running = pin!(async { scenario().await });
    let result = poll_fn(|cx| {
        match trial.enter(|| catch_unwind(AssertUnwindSafe(|| running.as_mut().poll(cx)))) {
            Ok(poll) => poll.map(Ok),
            Err(panic) => Poll::Ready(Err(panic)),
        }
    });
    (result.await, trial)
}

/// Whether the function's path ends with `name`, but for any generic arguments.
fn is_named(attempt: &Attempt, name: &str) -> bool {
    let path = attempt.id.function.as_str();
    let mut depth = 0;
    let plain = String::from_iter(path.chars().filter(|&letter| {
        let was_outside = depth == 0;
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        was_outside && depth == 0
    }));
    [path, &plain]
        .iter()
        .filter_map(|path| path.strip_suffix(name))
        .any(|rest| rest.is_empty() || rest.ends_with("::"))
}
