use retry_core::retry;

#[async_trait::async_trait]
trait Flush {
    fn drain(&mut self) -> Vec<u8>;

    #[retry]
    async fn flush(&mut self) -> Option<u8> {
        self.drain().pop()
    }
}

fn main() {}
