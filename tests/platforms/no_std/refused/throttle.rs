// `throttle` needs retry-core's `std` feature

use retry_core::{Timer, retry};

// Importing `Throttle` would be an error of its own.
#[retry(timer = timer, when = |_| true, throttle = None)]
async fn fetch(timer: &impl Timer) -> Option<u8> {
    None
}

fn main() {}
