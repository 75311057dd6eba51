use retry_core::retry;

#[retry]
async fn fetch(batch: std::collections::VecDeque<u8>) -> std::io::Result<()> {
    batch.clear();
    Ok(())
}

fn main() {}
