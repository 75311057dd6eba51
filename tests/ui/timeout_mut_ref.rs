use retry_core::retry;

#[retry(timeout_ms = 5)]
async fn fetch(connection: &mut Vec<u8>) -> std::io::Result<()> {
    connection.clear();
    Ok(())
}

fn main() {}
