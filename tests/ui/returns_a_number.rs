use retry_core::retry;

#[retry]
async fn fetch() -> u32 {
    1
}

fn main() {}
