use retry_core::retry;

#[retry(keep(offset))]
async fn fetch(mut offset: u8, queue: &mut Vec<u8>, log: &mut Vec<u8>) -> std::io::Result<()> {
    offset += 1;
    log.extend(queue.pop().map(|row| row + offset));
    Ok(())
}

fn main() {}
