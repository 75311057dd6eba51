use retry_core::retry;

#[retry(clone(batch), progress = batch.len())]
async fn fetch(batch: Vec<u8>) -> std::io::Result<()> {
    drop(batch);
    Ok(())
}

fn main() {}
