use retry_core::retry;

struct Batch(Vec<u8>);

impl Batch {
    #[retry]
    async fn send(self) -> Option<u8> {
        self.0.pop()
    }
}

fn main() {}
