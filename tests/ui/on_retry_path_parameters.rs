use retry_core::retry;

fn report(_: &std::io::Error) {}

#[retry(on_retry = report)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
