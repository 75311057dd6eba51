use retry_core::retry;

#[retry(timeout_ms = 5, on_timeout = |_| ())]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
