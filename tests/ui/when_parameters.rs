use retry_core::retry;

#[retry(when = |error, retry| true)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
