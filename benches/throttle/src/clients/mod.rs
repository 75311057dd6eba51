//! The ways to call a rate-limited server. Each has six tries, and waits that double from 500 ms.

mod aws;

use std::sync::Arc;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use retry_core::{Throttle, retry};
use tokio_retry::strategy::{ExponentialBackoff, jitter};
use tower::{Layer, ServiceExt, service_fn};
use tower_resilience_retry::{ExponentialRandomBackoff, RetryLayer};

use crate::model::api::{Endpoint, Error};
use crate::model::load::{drive, throttled};

const TRIES: usize = 6;
const BASE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum Client {
    Throttled,
    Unthrottled,
    Backon,
    BackonUnlimited,
    TokioRetry,
    TowerResilience,
    AwsAdaptive,
}

impl Client {
    pub const ALL: [Self; 7] = [
        Self::Throttled,
        Self::Unthrottled,
        Self::Backon,
        Self::BackonUnlimited,
        Self::TokioRetry,
        Self::TowerResilience,
        Self::AwsAdaptive,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Throttled => "`#[retry]` with a throttle",
            Self::Unthrottled => "`#[retry]` without",
            Self::Backon => "backon, obeying the hint",
            Self::BackonUnlimited => "backon, the same with unlimited tries",
            Self::TokioRetry => "tokio-retry",
            Self::TowerResilience => "tower-resilience-retry",
            Self::AwsAdaptive => "a model of the AWS SDK's adaptive mode",
        }
    }

    /// Gives the calls that were lost.
    pub async fn run(self, api: Arc<impl Endpoint>, calls: u32, workers: u32) -> u32 {
        let backon = ExponentialBuilder::new().with_min_delay(BASE).with_jitter();
        match self {
            Self::Throttled => {
                let throttle = Arc::new(Throttle::new());
                drive(calls, workers, move || throttled(api.clone(), throttle.clone())).await
            }
            Self::Unthrottled => drive(calls, workers, move || unthrottled(api.clone())).await,
            Self::Backon => {
                let backoff = backon.with_max_times(TRIES - 1);
                drive(calls, workers, move || with_backon(api.clone(), backoff)).await
            }
            Self::BackonUnlimited => {
                let backoff = backon.without_max_times();
                drive(calls, workers, move || with_backon(api.clone(), backoff)).await
            }
            Self::TokioRetry => drive(calls, workers, move || with_tokio_retry(api.clone())).await,
            Self::TowerResilience => {
                let backoff = ExponentialRandomBackoff::new(BASE, 0.5).expect("a factor up to 1");
                let layer = RetryLayer::builder().max_attempts(TRIES).backoff(backoff).build();
                let service = layer.layer(service_fn(move |()| {
                    let api = api.clone();
                    async move { api.request().await }
                }));
                drive(calls, workers, move || service.clone().oneshot(())).await
            }
            Self::AwsAdaptive => {
                let client = Arc::new(aws::Client::new());
                drive(calls, workers, move || client.clone().call(api.clone())).await
            }
        }
    }
}

#[retry(tries = 6, base_ms = 500, when = Error::verdict)]
async fn unthrottled(api: Arc<impl Endpoint>) -> Result<(), Error> {
    api.request().await
}

/// The example in backon's docs lets the hint replace the wait, which would make every refused call
/// return together. Taking the longer of the two keeps its backoff and jitter.
async fn with_backon(api: Arc<impl Endpoint>, backoff: ExponentialBuilder) -> Result<(), Error> {
    (|| api.request()).retry(backoff).adjust(|error, wait| Some(wait?.max(hint(error)))).await
}

async fn with_tokio_retry(api: Arc<impl Endpoint>) -> Result<(), Error> {
    // The nth wait is the factor times the nth power of the first number.
    let waits = ExponentialBackoff::from_millis(2).factor(BASE.as_millis() as u64 / 2);
    tokio_retry::Retry::start(waits.map(jitter).take(TRIES - 1), || api.request()).await
}

fn hint(error: &Error) -> Duration {
    match *error {
        Error::Refused(hint) => hint,
        Error::Rejected | Error::TimedOut => Duration::ZERO,
    }
}
