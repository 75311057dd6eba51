use retry_core::retry;

#[retry(policy = u32::MAX, max_elapsed_ms = 5)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
