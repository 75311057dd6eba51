use retry_core::retry;

#[retry(delay_ms = 3)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
