use retry_core::retry;

#[derive(Clone, Debug)]
struct Batch;

impl Batch {
    #[retry(clone(self))]
    async fn send(self) -> Result<(), String> {
        Err(format!("{self:?}"))
    }
}

fn main() {}
