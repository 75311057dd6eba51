use retry_core::retry;

#[retry(jitter = "full", jitter_ms = 2)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
