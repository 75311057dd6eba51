use retry_core::retry;

#[retry(progress = 5)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
