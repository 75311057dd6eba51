use retry_core::retry;

#[retry(timeout = u64::MAX)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
