use retry_core::retry;

#[retry(blocking)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
