use retry_core::retry;

#[retry(keep(self))]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
