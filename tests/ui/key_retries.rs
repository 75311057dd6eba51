use retry_core::retry;

#[retry(retries = 3)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
