use retry_core::retry;

#[retry(blocking, on_retry = async |_, _| {})]
fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
