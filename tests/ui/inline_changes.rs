use retry_core::retrying;

pub async fn fetch(buffer: &mut Vec<u8>) -> std::io::Result<()> {
    retrying!(async {
        let _batch = std::mem::take(buffer);
        Ok(())
    }).await
}

fn main() {}
