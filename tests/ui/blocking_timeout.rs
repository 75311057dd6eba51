use retry_core::retry;

#[retry(blocking, timeout_ms = 5)]
fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
