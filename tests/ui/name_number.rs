use retry_core::retry;

#[retry(name = 5)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
