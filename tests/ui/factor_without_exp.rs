use retry_core::retry;

#[retry(backoff = "fixed", factor = 2)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
