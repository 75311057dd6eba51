use retry_core::retry;

async fn report(_: &std::io::Error, _: retry_core::RetryInfo) {}

#[retry(on_retry = report)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
