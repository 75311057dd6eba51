use retry_core::retry;

#[retry]
async fn fetch(buffer: std::pin::Pin<&mut Vec<u8>>) -> std::io::Result<()> {
    buffer.get_mut().clear();
    Ok(())
}

fn main() {}
