use retry_core::retry;

#[tokio::main]
#[retry]
async fn main() -> std::io::Result<()> {
    Ok(())
}
