use retry_core::retry;

#[retry(keep(offset))]
async fn fetch(mut offset: usize) -> std::io::Result<()> {
    async move { offset += 1 }.await;
    Ok(())
}

fn main() {}
