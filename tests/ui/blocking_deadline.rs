use retry_core::retry;

#[retry(blocking, deadline_ms = 5)]
fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
