use retry_core::retry;

struct Client(u32);

impl Client {
    #[retry]
    async fn fetch(mut self) -> Option<u32> {
        self.0 += 1;
        Some(self.0)
    }
}

fn main() {}
