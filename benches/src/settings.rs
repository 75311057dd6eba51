//! The schedule that all contenders follow, in each one's terms.

use std::sync::Arc;
use std::time::Duration;

use backon::ExponentialBuilder;
use retry_core::{Breaker, Budget, Hedge, Policy, Throttle};
use tokio_util::sync::CancellationToken;
use tower::retry::budget::TpsBudget;

pub const TRIES: u32 = 4;
pub const RETRIES: u32 = TRIES - 1;
pub const BASE: Duration = Duration::from_millis(1);
/// A time limit that is never reached.
pub const LIMIT: Duration = Duration::from_secs(30);

pub const POLICY: Policy = Policy::new().tries(TRIES).base(BASE);
pub const UNJITTERED: ExponentialBuilder =
    ExponentialBuilder::new().with_max_times(RETRIES as usize).with_min_delay(BASE);
pub const JITTERED: ExponentialBuilder = UNJITTERED.with_jitter();
pub const THREE_TRIES: ExponentialBuilder = JITTERED.with_max_times(2);

/// What an application holds at run time, out of the optimiser's sight.
pub struct Settings {
    pub tries: u32,
    pub base: Duration,
    pub policy: Policy,
    pub builder: ExponentialBuilder,
    pub name: Arc<str>,
    pub shutdown: CancellationToken,
    pub budget: Budget,
    pub tower_budget: TpsBudget,
    pub throttle: Throttle,
    pub breaker: Breaker,
    pub hedge: Hedge,
}

impl Settings {
    pub fn new() -> Self {
        Self {
            tries: TRIES,
            base: BASE,
            policy: POLICY,
            builder: JITTERED,
            name: "name".into(),
            shutdown: CancellationToken::new(),
            // A success earns more than a call spends, so neither budget refuses a retry.
            budget: Budget::new(TRIES.into(), 100),
            tower_budget: TpsBudget::new(Duration::from_secs(10), 100, TRIES as f32),
            throttle: Throttle::new(),
            breaker: Breaker::new(),
            hedge: Hedge::new(0.02).after(LIMIT),
        }
    }
}
