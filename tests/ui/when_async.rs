use retry_core::retry;

#[retry(when = async |_| true)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
