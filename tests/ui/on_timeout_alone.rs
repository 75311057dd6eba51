use retry_core::retry;

#[retry(on_timeout = || ())]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
