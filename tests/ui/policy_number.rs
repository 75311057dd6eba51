use retry_core::retry;

#[retry(policy = 3)]
async fn fetch() -> Option<u32> {
    None
}

fn main() {}
