use retry_core::retry;

#[retry(trys = 3)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
