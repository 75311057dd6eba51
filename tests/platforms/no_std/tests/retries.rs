//! The test harness has `std`, but retry-core is built without it.

use std::time::Duration;

use no_std_consumer::radio::{Error, calibrate, send};
use no_std_consumer::seeded::{SEED, WAITS};
use no_std_consumer::sensor::{self, Board, Hardware};
use no_std_consumer::simulator::{Simulator, Ticker, run};
use retry_core::{Budget, Reason, retry, retrying};

const fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

#[test]
fn a_blocking_function_waits_on_the_board() {
    let board = Simulator::new(1, 2);
    assert_eq!(sensor::read(&Board(&board)), Some(21));
    assert!((ms(30)..=ms(45)).contains(&board.uptime()), "{:?}", board.uptime());
}

#[test]
fn max_elapsed_refuses_the_wait_that_would_pass_it() {
    let board = Simulator::new(1, 3);
    assert_eq!(sensor::read(&Board(&board)), None);
    assert!((ms(30)..=ms(45)).contains(&board.uptime()), "{:?}", board.uptime());
}

#[test]
fn a_blocking_function_polls_a_sleep_until_it_is_over() {
    #[retry(blocking, timer = Ticker(board), base_ms = 10, jitter = "none")]
    fn read(board: &Simulator) -> Option<u16> {
        board.read_sensor()
    }

    let board = Simulator::new(1, 2);
    assert_eq!(read(&board), Some(21));
    assert_eq!(board.uptime(), ms(10 + 20));
}

#[test]
fn a_timeout_drops_each_attempt_that_hangs() {
    let board = Simulator::new(1, 2);
    assert_eq!(run(send(&board, &Budget::new(0.0, 9), 7)), Ok(7));
    assert_eq!(board.uptime(), ms(2 * (20 + 5)));
}

#[test]
fn a_deadline_drops_the_attempt_and_ends_the_call() {
    let board = Simulator::new(1, u32::MAX);
    assert_eq!(run(send(&board, &Budget::new(0.0, 9), 7)), Err(Error::GaveUp(Reason::OutOfTime)));
    assert_eq!(board.uptime(), ms(90));
}

#[test]
fn an_empty_budget_ends_the_call() {
    let board = Simulator::new(1, u32::MAX);
    assert_eq!(run(send(&board, &Budget::new(0.0, 1), 7)), Err(Error::GaveUp(Reason::OverBudget)));
    assert_eq!(board.uptime(), ms(20 + 5 + 20));
}

#[test]
fn an_inline_call_keeps_what_it_names() {
    let board = Simulator::new(1, 2);
    assert_eq!((calibrate(&board, 20), board.uptime()), (Some(23), ms(10 + 20)));
}

#[test]
fn an_inline_call_can_block() {
    let board = Simulator::new(1, 1);
    let reading = retrying!(blocking, timer = Board(&board), jitter = "none", board.read_sensor());
    assert_eq!((reading, board.uptime()), (Some(21), ms(100)));
}

#[test]
fn a_seed_gives_the_pinned_waits() {
    for (policy, pinned) in WAITS {
        assert_eq!(Vec::from_iter(policy.waits_seeded(SEED).map(|wait| wait.as_nanos())), pinned);
    }
}

#[test]
fn the_manual_shows_the_code_that_is_built_here() {
    let manual = include_str!("../../../../docs/platforms.md");
    assert!(manual.contains(include_str!("../src/sensor.rs")));
}
