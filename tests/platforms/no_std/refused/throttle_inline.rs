// `throttle` needs retry-core's `std` feature

use retry_core::{Throttle, Timer, retrying};

fn fetch(timer: &impl Timer, throttle: &Throttle) -> Option<u8> {
    retrying!(blocking, timer = timer, when = |_| true, throttle = throttle, { None })
}

fn main() {}
