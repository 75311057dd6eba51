use retry_core::retry;

#[retry(timeout_ms = 5)]
async fn fetch(_connection: Option<&mut Vec<u8>>) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
