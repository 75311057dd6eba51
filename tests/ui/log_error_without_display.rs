use retry_core::retry;

struct Opaque;

#[retry(log_error)]
async fn fetch() -> Result<(), Opaque> {
    Ok(())
}

fn main() {}
