use retry_core::retry;

#[retry(tries = 3 base_ms = 5)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
