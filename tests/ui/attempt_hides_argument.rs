use retry_core::retry;

#[retry(attempt = _n)]
async fn fetch(_n: u32) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
