use retry_core::retry;

#[retry]
async fn fetch() -> (u32, u32) {
    (1, 2)
}

fn main() {}
