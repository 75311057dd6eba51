use retry_core::retry;

fn is_short(text: &str) -> bool {
    text.len() < 5
}

#[retry(when = is_short)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
