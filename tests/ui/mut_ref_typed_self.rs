use retry_core::retry;

struct Client(Vec<u8>);

impl Client {
    #[retry]
    async fn pop(self: &mut Self) -> Option<u8> {
        self.0.pop()
    }
}

fn main() {}
