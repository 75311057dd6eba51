use retry_core::retry;

#[retry(when = "is_transient")]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
