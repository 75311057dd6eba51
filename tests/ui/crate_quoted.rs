use retry_core::retry;

#[retry(crate = "again")]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
