use retry_core::retry;

#[retry(keep = offset)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
