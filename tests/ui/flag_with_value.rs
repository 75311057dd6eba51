use retry_core::retry;

#[retry(log_error = true)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
