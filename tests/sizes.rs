//! A future stores only what its keys make it remember.

mod support;

use std::time::Duration;

use retry_core::{Breaker, Policy, Throttle, retry};
use support::Job;

const SECOND: Duration = Duration::from_secs(1);
const POLICY: Policy = Policy::new();

struct Client {
    policy: Policy,
    job: Job,
    throttle: Throttle,
    breaker: Breaker,
}

/// The size of the future of a function of `client`, under the given keys.
macro_rules! size {
    ($client:ident, $($keys:tt)*) => {{
        #[retry($($keys)*)]
        async fn run($client: &Client) -> Option<u32> {
            $client.job.call().ok()
        }
        let (throttle, breaker) = Default::default();
        size_of_val(&run(&Client { policy: POLICY, job: Job::down(), throttle, breaker }))
    }};
}

#[test]
fn constants_take_no_room() {
    let sizes = [
        size!(client, tries = 9, base_ms = 5, max_wait_ms = 900, jitter = "full"),
        size!(client, base = SECOND),
        size!(client, base = Duration::from_millis(5)),
    ];
    assert_eq!(sizes, [size!(client,); 3]);
    assert_eq!(size!(client, timeout = Some(SECOND)), size!(client, timeout_ms = 1_000));
}

#[test]
fn a_policy_that_cannot_change_is_borrowed() {
    let borrowed = size!(client, policy = POLICY) + size_of::<&Policy>();
    assert_eq!(size!(client, policy = client.policy), borrowed);
    let beside_a_hook = size!(client, policy = client.policy, when = |_| client.job.calls() < 9);
    assert_eq!(beside_a_hook, borrowed);
}

#[test]
fn waiting_for_a_turn_takes_less_room_than_a_second_call() {
    let gated =
        size!(client, when = |_| true, throttle = client.throttle, breaker = client.breaker);
    assert!(gated < 2 * size!(client, policy = POLICY), "{gated}");
}
