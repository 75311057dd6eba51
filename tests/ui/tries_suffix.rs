use retry_core::retry;

#[retry(tries = 3u8)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
