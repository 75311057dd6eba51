// `share_tries` needs retry-core's `std` feature

use retry_core::{Timer, retry};

#[retry(timer = timer, share_tries, on_retry = async |_, _| ())]
async fn fetch(timer: &impl Timer) -> Option<u8> {
    None
}

fn main() {}
