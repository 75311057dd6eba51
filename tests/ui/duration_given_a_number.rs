use retry_core::retry;

#[retry(base = 3)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
