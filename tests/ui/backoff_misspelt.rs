use retry_core::retry;

#[retry(backoff = "exponental")]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
