use retry_core::retry;

#[retry(throttle = api)]
async fn fetch(api: &retry_core::Throttle) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
