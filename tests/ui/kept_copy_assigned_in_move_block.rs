use retry_core::retry;

#[retry(keep(offset))]
async fn rewind(mut offset: u32) -> Option<u32> {
    async move { offset = 0 }.await;
    None
}

fn main() {}
