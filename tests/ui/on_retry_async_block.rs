use retry_core::retry;

#[retry(on_retry = |_, _| async {})]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
