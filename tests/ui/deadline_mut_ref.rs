use retry_core::retry;

#[retry(deadline_ms = 100)]
async fn fetch(connection: &mut Vec<u8>) -> std::io::Result<()> {
    connection.push(1);
    Ok(())
}

fn main() {}
