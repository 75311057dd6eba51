use retry_core::retry;

struct Writer {
    buffer: Vec<u8>,
}

impl Writer {
    #[retry(tries = 4, attempt = n)]
    async fn flush(&mut self) -> std::io::Result<()> {
        let batch = std::mem::take(&mut self.buffer);
        put(&batch, n).await
    }
}

async fn put(_: &[u8], _: u32) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
