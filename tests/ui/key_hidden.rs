use retry_core::retry;

#[retry(timeout_ms = 5, __closure_form = "name")]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
