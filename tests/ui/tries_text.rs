use retry_core::retry;

#[retry(tries = "four")]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
