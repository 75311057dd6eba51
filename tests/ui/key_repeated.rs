use retry_core::retry;

#[retry(tries = 3, tries = 4)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
