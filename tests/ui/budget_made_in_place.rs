use retry_core::retry;

#[retry(budget = &retry_core::Budget::new(0.1, 20))]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
