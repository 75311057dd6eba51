use retry_core::retry;

#[retry(when = |error| error.to_string().len())]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
