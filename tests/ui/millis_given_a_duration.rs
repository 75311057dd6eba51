use retry_core::retry;

#[retry(base_ms = std::time::Duration::ZERO)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
