use retry_core::retrying;

pub async fn fetch() -> std::io::Result<()> {
    retrying!(retries = 3, async { Ok(()) }).await
}

fn main() {}
