use retry_core::{Breaker, retry};

const API: Breaker = Breaker::new();

#[retry(when = |_| true, breaker = &API)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
