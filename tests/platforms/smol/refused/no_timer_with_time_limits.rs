// no default timer is compiled in: add `timer = …`

use retry_core::retry;

#[retry(timeout_ms = 10, deadline_ms = 50, on_retry = async |_, _| ())]
async fn fetch() -> Option<u8> {
    None
}

fn main() {}
