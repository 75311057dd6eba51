use retry_core::retry;

#[retry(attempt = 1 + 1)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
