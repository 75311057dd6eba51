use retry_core::retry;

#[retry(tries =)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
