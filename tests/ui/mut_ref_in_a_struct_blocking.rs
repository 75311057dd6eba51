use retry_core::retry;

struct Upload<'a> {
    queue: &'a mut Vec<u8>,
}

#[retry(blocking)]
fn fetch(upload: Upload) -> std::io::Result<()> {
    upload.queue.pop();
    Ok(())
}

fn main() {}
