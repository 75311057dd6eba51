use retry_core::retry;

#[async_trait::async_trait]
trait Upload {
    #[retry]
    async fn upload(&self, rows: Box<dyn Iterator<Item = u8> + Send>) -> Option<u8> {
        rows.next()
    }
}

fn main() {}
