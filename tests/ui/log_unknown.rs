use retry_core::retry;

#[retry(log = "error")]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
