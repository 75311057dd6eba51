use retry_core::retry;

#[retry(timeout_ms = 5)]
async fn fetch(connection: Option<&mut Vec<u8>>) -> std::io::Result<()> {
    connection.map(Vec::clear);
    Ok(())
}

fn main() {}
