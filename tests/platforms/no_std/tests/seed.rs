//! Jitter also depends on how many numbers the program has drawn, so two calls in one process differ
//! whatever their seeds. Each device here is a process of its own, fresh from a reset.

use std::env;
use std::process::Command;

use no_std_consumer::sensor::Board;
use no_std_consumer::simulator::Simulator;
use retry_core::retry;

#[retry(blocking, timer = Board(board), tries = 5, on_retry = |_, retry| println!("{:?}", retry.wait))]
fn print_waits(board: &Simulator) -> Option<()> {
    None
}

fn waits_of_device(serial_number: &str) -> Vec<String> {
    let device = Command::new(env::current_exe().unwrap()).env("SERIAL", serial_number).output();
    String::from_utf8(device.unwrap().stdout).unwrap().lines().map(str::to_owned).collect()
}

fn main() {
    if let Ok(serial_number) = env::var("SERIAL") {
        print_waits(&Simulator::new(serial_number.parse().unwrap(), 0));
        return;
    }
    let (first, neighbour) = (waits_of_device("1"), waits_of_device("2"));
    assert_eq!((first.len(), neighbour.len()), (4, 4));
    assert_eq!(first, waits_of_device("1"), "the seed is the only source of chance");
    assert!(first.iter().all(|wait| !neighbour.contains(wait)), "{first:?} {neighbour:?}");
    println!("jitter follows the seed: {first:?} and {neighbour:?}");
}
