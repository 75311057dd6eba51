use retry_core::retry;

#[retry(tries = 5_000_000_000)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
