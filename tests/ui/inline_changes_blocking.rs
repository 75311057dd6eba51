use retry_core::retrying;

pub async fn fetch(buffer: &mut Vec<u8>) -> std::io::Result<()> {
    retrying!(blocking, {
        buffer.clear();
        Ok(())
    })
}

fn main() {}
