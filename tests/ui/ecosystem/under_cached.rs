use retry_core::retry;

#[cached::cached]
#[retry(blocking, tries = 3)]
fn fetch(id: u32) -> Option<u32> {
    Some(id)
}

fn main() {}
