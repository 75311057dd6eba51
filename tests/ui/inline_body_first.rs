use retry_core::retrying;

pub async fn fetch() -> std::io::Result<()> {
    retrying!(async { Ok(()) }, tries = 3).await
}

fn main() {}
