use retry_core::retry;

#[retry(hedge = reads, keep(log))]
async fn fetch(reads: &retry_core::Hedge, log: &mut Vec<u8>) -> std::io::Result<()> {
    log.push(1);
    Ok(())
}

fn main() {}
