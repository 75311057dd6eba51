use retry_core::retry;

#[retry(clone(batch))]
async fn fetch(batch: &mut Vec<u8>) -> std::io::Result<()> {
    batch.clear();
    Ok(())
}

fn main() {}
