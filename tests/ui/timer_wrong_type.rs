use retry_core::retry;

#[retry(timer = u32::MAX)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
