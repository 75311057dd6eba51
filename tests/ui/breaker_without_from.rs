use retry_core::retry;

#[retry(when = |_| true, breaker = api)]
async fn fetch(api: &retry_core::Breaker) -> Result<(), String> {
    Ok(())
}

fn main() {}
