use retry_core::retry;

#[retry(name = id)]
async fn fetch(id: u32) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
