use retry_core::retry;

#[retry(timeout_ms = 1.5)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
