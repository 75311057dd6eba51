use retry_core::retry;

#[retry(give_up = |error, _| error)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
