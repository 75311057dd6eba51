use retry_core::retry;

#[retry(crate = Self)]
async fn fetch() -> Option<u32> {
    None
}

fn main() {}
