// `blocking` has no thread to put to sleep: add `timer = …`

use retry_core::retry;

#[retry(blocking, max_elapsed_ms = 50)]
fn fetch() -> Option<u8> {
    None
}

fn main() {}
