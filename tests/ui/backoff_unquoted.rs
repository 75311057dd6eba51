use retry_core::retry;

#[retry(backoff = exp)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
