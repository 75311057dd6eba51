use retry_core::retry;

struct Client;

impl Client {
    #[retry(timeout_ms = 5)]
    async fn fetch(&mut self) -> Option<()> {
        None
    }
}

fn main() {}
