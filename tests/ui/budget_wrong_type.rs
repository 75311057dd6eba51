use retry_core::retry;

#[retry(budget = u32::MAX)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
