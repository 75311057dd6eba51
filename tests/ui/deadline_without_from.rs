use retry_core::retry;

#[retry(deadline_ms = 5, on_retry = async |_, _| {})]
async fn fetch() -> Result<(), String> {
    Ok(())
}

fn main() {}
