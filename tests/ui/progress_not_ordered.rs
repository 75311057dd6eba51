use retry_core::retry;

struct Place;

#[retry(progress = Place)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
