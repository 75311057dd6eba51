use retry_core::retry;

#[retry(on_retry = |_, retry| retry.attempt)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
