use retry_core::retry;

#[retry(on_retry = |error| println!("{error}"))]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
