//! `google.rpc.RetryInfo`, as tonic-types writes it.

use std::time::Duration;

use prost::Message;
use prost_types::Any;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use retry_core::{Verdict, transient};
use tonic::{Code, Status};
use tonic_types::{DebugInfo, RetryInfo, pb};

use crate::calls::{SCHEDULED, wait_after_status};

fn retry_info(seconds: i64, nanos: i32) -> Vec<u8> {
    let info = pb::RetryInfo { retry_delay: Some(prost_types::Duration { seconds, nanos }) };
    let details = vec![
        Any { type_url: DebugInfo::TYPE_URL.into(), value: Vec::new() },
        Any { type_url: RetryInfo::TYPE_URL.into(), value: info.encode_to_vec() },
    ];
    pb::Status { code: 8, message: "slow down".into(), details }.encode_to_vec()
}

fn status(code: Code, details: Vec<u8>) -> Status {
    Status::with_details(code, "slow down", details.into())
}

#[tokio::test]
async fn retry_info_sets_the_wait() {
    for code in [Code::Unavailable, Code::ResourceExhausted] {
        let wait = wait_after_status(status(code, retry_info(2, 500_000_000))).await;
        assert_eq!(wait, Some(Duration::from_millis(2500)));
        assert_eq!(wait_after_status(status(code, retry_info(0, 0))).await, Some(SCHEDULED));
    }
}

#[tokio::test]
async fn retry_info_yields_to_a_permanent_code_and_to_a_pushback() {
    assert_eq!(wait_after_status(status(Code::InvalidArgument, retry_info(2, 0))).await, None);

    let mut both = status(Code::Unavailable, retry_info(2, 0));
    both.metadata_mut().insert("grpc-retry-pushback-ms", 700.into());
    assert_eq!(wait_after_status(both).await, Some(Duration::from_millis(700)));
}

#[tokio::test]
async fn a_negative_delay_is_no_hint_and_an_endless_one_ends_the_call() {
    let wait = |seconds| wait_after_status(status(Code::Unavailable, retry_info(seconds, 0)));
    assert_eq!(wait(i64::MIN).await, Some(SCHEDULED));
    assert_eq!(wait(i64::MAX).await, None);
}

#[test]
fn damaged_details_never_keep_an_unavailable_server_from_being_retried() {
    let mut rng = SmallRng::seed_from_u64(1);
    for _ in 0..5000 {
        let seconds = *[i64::MIN, -1, 0, 7, i64::MAX].choose(&mut rng).unwrap();
        let nanos = *[i32::MIN, -1, 0, 999_999_999, i32::MAX].choose(&mut rng).unwrap();
        let mut details = retry_info(seconds, nanos);
        for _ in 0..rng.random_range(0..3) {
            let index = rng.random_range(0..details.len());
            details[index] = rng.random();
        }
        let verdict = transient(&status(Code::Unavailable, details.clone()));
        assert!(matches!(verdict, Verdict::Retry | Verdict::After(_)), "{details:?}");
    }
}
