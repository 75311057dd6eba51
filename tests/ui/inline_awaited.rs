use retry_core::retrying;

pub async fn fetch() -> std::io::Result<()> {
    retrying!(tries = 3, std::future::ready(Ok(())).await).await
}

fn main() {}
