use retry_core::retry;

#[retry(breaker = api)]
async fn fetch(api: &retry_core::Breaker) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
