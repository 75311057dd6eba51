use retry_core::retry;

#[retry(timeout_ms = 5)]
async fn fetch() -> Result<(), String> {
    Ok(())
}

fn main() {}
