// `throttle` needs retry-core's `std` feature

use retry_core::{Timer, retrying};

fn fetch(timer: &impl Timer) -> Option<u8> {
    retrying!(blocking, timer = timer, when = |_| true, throttle = None, { None })
}

fn main() {}
