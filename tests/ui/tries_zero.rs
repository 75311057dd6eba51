use retry_core::retry;

#[retry(tries = 0)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
