use retry_core::retry;

#[retry(when_ok = |_| true)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
