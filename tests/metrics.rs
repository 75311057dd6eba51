//! The `metrics` features.

mod support;

use retry_core::{retry, testing::Scope};
use support::{Failed, Job};

#[retry(blocking, jitter = "none")]
fn fetch(job: &Job) -> Result<u32, Failed> {
    job.call()
}

macro_rules! counts_events_and_records_waits {
    ($name:ident, $metrics:ident, $util:ident) => {
        #[test]
        fn $name() {
            use $util::debugging::{DebugValue, DebuggingRecorder};

            let recorder = DebuggingRecorder::new();
            let (results, _) = $metrics::with_local_recorder(&recorder, || {
                Scope::new()
                    .run_blocking(|| [0, 1, 9].map(|failures| fetch(&Job::failing(failures))))
            });
            assert_eq!(results, [Ok(1), Ok(2), Err(Failed(3))]);
            let mut lines: Vec<_> = recorder
                .snapshotter()
                .snapshot()
                .into_vec()
                .into_iter()
                .map(|(key, _, _, value)| {
                    let labels: Vec<_> = key
                        .key()
                        .labels()
                        .map(|label| format!("{}={}", label.key(), label.value()))
                        .collect();
                    let value = match value {
                        DebugValue::Histogram(waits) => {
                            format!("{:?}", waits.iter().map(|wait| wait.0).collect::<Vec<_>>())
                        }
                        other => format!("{other:?}"),
                    };
                    format!("{} {} {value}", key.key().name(), labels.join(" "))
                })
                .collect();
            lines.sort();
            assert_eq!(
                lines,
                [
                    "retry_events_total function=metrics::fetch outcome=exhausted Counter(1)",
                    "retry_events_total function=metrics::fetch outcome=recovered Counter(1)",
                    "retry_events_total function=metrics::fetch outcome=retried Counter(3)",
                    "retry_wait_seconds function=metrics::fetch [0.1, 0.1, 0.2]",
                ]
            );
        }
    };
}

counts_events_and_records_waits!(in_the_current_version, metrics, metrics_util);
#[cfg(feature = "previous")]
counts_events_and_records_waits!(in_the_previous_version, metrics_0_24, metrics_util_0_20);
