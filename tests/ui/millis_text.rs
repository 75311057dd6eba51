use retry_core::retry;

#[retry(base_ms = "3s")]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
