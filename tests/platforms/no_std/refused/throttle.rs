// `throttle` needs retry-core's `std` feature

use retry_core::{Throttle, Timer, retry};

static THROTTLE: Throttle = Throttle::new();

#[retry(timer = timer, when = |_| true, throttle = &THROTTLE)]
async fn fetch(timer: &impl Timer) -> Option<u8> {
    None
}

fn main() {}
