use std::sync::LazyLock;

use retry_core::{Throttle, retry};

const API: LazyLock<Throttle> = LazyLock::new(Throttle::new);

#[retry(when = |_| true, throttle = &*API)]
async fn fetch() -> Option<u32> {
    None
}

fn main() {}
