use retry_core::retry;

struct Client;

impl Client {
    fn reply(&mut self) -> Option<()> {
        None
    }

    #[retry(timeout_ms = 5)]
    async fn fetch(&mut self) -> Option<()> {
        self.reply()
    }
}

fn main() {}
