use retry_core::retry;

use tokio::io::{AsyncRead, AsyncReadExt};

#[retry]
async fn fetch(reader: impl AsyncRead + Unpin + Send) -> std::io::Result<()> {
    reader.read_to_end(&mut Vec::new()).await.map(drop)
}

fn main() {}
