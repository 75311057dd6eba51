use retry_core::retry;

#[retry(colour = 3)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
