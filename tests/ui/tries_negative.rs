use retry_core::retry;

#[retry(tries = -1)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
