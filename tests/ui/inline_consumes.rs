use retry_core::retrying;

pub async fn fetch(batch: Vec<u8>) -> std::io::Result<()> {
    retrying!(async {
        drop(batch);
        Ok(())
    }).await
}

fn main() {}
