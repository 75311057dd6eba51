use retry_core::retry;

#[retry(backoff = "constant")]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
