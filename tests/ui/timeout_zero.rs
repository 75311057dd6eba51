use retry_core::retry;

#[retry(timeout_ms = 0)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
