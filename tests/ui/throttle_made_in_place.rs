use retry_core::retry;

#[retry(when = |_| true, throttle = &retry_core::Throttle::new().at_most(5.0))]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
