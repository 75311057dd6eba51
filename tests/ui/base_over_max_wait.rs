use retry_core::retry;

#[retry(base_ms = 500, max_wait_ms = 499)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
