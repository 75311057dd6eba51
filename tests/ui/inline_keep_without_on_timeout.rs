use retry_core::retrying;

pub async fn fetch(connection: &mut Vec<u8>) -> std::io::Result<()> {
    retrying!(timeout_ms = 5, keep(connection), async { Ok(connection.push(1)) }).await
}

fn main() {}
