use retry_core::retry;

async fn reconnect() {}

#[retry(on_retry = |_, _| reconnect())]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
