use retry_core::retry;

#[retry]
async fn fetch(batch: Vec<u8>) -> std::io::Result<()> {
    drop(batch);
    Ok(())
}

fn main() {}
