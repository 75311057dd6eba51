//! The feature changes nothing outside a scenario.

use std::cell::Cell;
use std::rc::Rc;

use retry_core::testing::assert_repeatable;
use retry_core::{retry, retrying};

use crate::fails;
use crate::mistakes::{charge, charged};
use crate::support::{send, sleep_ms};

#[tokio::test(start_paused = true)]
async fn a_sibling_future_is_left_alone_and_so_is_a_call_after_a_failed_check() {
    let unsafe_call = || charged(async |api| charge(api, None).await);
    let check = assert_repeatable(|| charged(async |api| charge(api, Some(1)).await));
    assert_eq!(tokio::join!(check, unsafe_call()).1, 5);
    fails(assert_repeatable(unsafe_call), &["is not safe"]).await;
    assert_eq!(unsafe_call().await, 5);
}

#[test]
fn a_success_evaluates_no_name_and_allocates_nothing() {
    let named = Cell::new(false);
    let heap = allocation_counter::measure(|| {
        assert_eq!(retrying!(blocking, name = (named.set(true), "x").1, { Some(7) }), Some(7));
    });
    assert_eq!((named.get(), heap.count_total), (false, 0));
}

#[tokio::test(start_paused = true)]
async fn a_future_is_send_though_its_output_is_not_and_holds_its_body_once() {
    #[retry(timeout_ms = 50)]
    async fn large() -> Option<Rc<usize>> {
        let buffer = [0_u8; 10_000];
        sleep_ms(1).await;
        Some(Rc::new(std::hint::black_box(&buffer).len()))
    }
    assert!(size_of_val(&large()) < 11_000);
    assert_eq!(send(large()).await, Some(Rc::new(10_000)));
}
