use retry_core::{Hedge, retry};

const READS: Hedge = Hedge::new(0.02);

#[retry(hedge = &READS)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
