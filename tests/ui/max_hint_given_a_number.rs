use retry_core::retry;

#[retry(max_hint = 60)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
