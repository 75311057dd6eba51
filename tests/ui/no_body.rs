use retry_core::retry;

trait Store {
    #[retry]
    async fn fetch(&self) -> Option<()>;
}

fn main() {}
