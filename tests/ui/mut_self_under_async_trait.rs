use retry_core::retry;

#[async_trait::async_trait]
trait Drain: Iterator<Item = u8> + Sized {
    #[retry]
    async fn pop(mut self) -> Option<u8> {
        self.next()
    }
}

fn main() {}
