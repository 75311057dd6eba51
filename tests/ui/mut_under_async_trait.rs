use retry_core::retry;

#[async_trait::async_trait]
trait Store {
    #[retry]
    async fn put(&self, mut batch: Vec<u8>) -> Option<u8> {
        batch.pop()
    }
}

fn main() {}
