use retry_core::retry;

#[retry(blocking, cancel = std::future::ready(()))]
fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
