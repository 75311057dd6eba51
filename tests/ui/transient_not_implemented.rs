use retry_core::{retry, transient};

#[derive(Debug, thiserror::Error)]
enum StoreError {
    #[error("the store is out of reach")]
    Io(#[from] std::io::Error),
}

#[retry(when = transient)]
async fn load() -> Result<Vec<u8>, StoreError> {
    Ok(std::fs::read("key")?)
}

fn main() {}
