use retry_core::retry;

#[retry(keep(batch))]
async fn fetch(batch: &mut Vec<u8>) -> Option<&u8> {
    batch.first()
}

fn main() {}
