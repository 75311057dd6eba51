// no default timer is compiled in: add `timer = …`

use retry_core::retry;

#[retry(tries = 4)]
async fn fetch() -> Option<u8> {
    None
}

fn main() {}
