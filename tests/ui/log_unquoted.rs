use retry_core::retry;

#[retry(log = warn)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
