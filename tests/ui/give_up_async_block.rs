use retry_core::retry;

#[retry(give_up = |error, _| { async move { Err(error) } })]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
