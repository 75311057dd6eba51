use retry_core::retry;

#[retry(blocking, hedge = reads)]
fn fetch(reads: &retry_core::Hedge) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
