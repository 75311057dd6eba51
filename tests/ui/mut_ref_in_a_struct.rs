use retry_core::retry;

struct Upload<'a> {
    queue: &'a mut Vec<u8>,
}

#[retry]
async fn fetch(upload: Upload<'_>) -> std::io::Result<()> {
    upload.queue.pop();
    Ok(())
}

fn main() {}
