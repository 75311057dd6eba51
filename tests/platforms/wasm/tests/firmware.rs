//! A `no_std` crate's code on a 32-bit target, whichever features another crate turns on.

use std::time::Duration;

use no_std_consumer::seeded::{SEED, WAITS};
use no_std_consumer::sensor::Hardware;
use no_std_consumer::simulator::{Simulator, Ticker};
use retry_core::retrying;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn a_seed_gives_the_pinned_waits() {
    assert_eq!(usize::BITS, 32);
    for (policy, pinned) in WAITS {
        assert_eq!(Vec::from_iter(policy.waits_seeded(SEED).map(|wait| wait.as_nanos())), pinned);
    }
}

#[wasm_bindgen_test]
fn its_calls_are_retried_with_its_own_timer() {
    assert_eq!(no_std_consumer::report(&Simulator::new(1, 2)), Some(22));
}

#[wasm_bindgen_test]
fn a_blocking_call_polls_a_sleep_with_no_thread_to_park() {
    let board = Simulator::new(1, 1);
    let reading = retrying!(blocking, timer = Ticker(&board), jitter = "none", board.read_sensor());
    assert_eq!((reading, board.uptime()), (Some(21), Duration::from_millis(100)));
}
