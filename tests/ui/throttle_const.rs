use retry_core::{Throttle, retry, transient};

const API: Throttle = Throttle::new();

#[retry(when = transient, throttle = Some(&API))]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
