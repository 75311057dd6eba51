use retry_core::retry;

#[retry(give_up = |error| Err(error))]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
