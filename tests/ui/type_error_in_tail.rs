use retry_core::retry;

#[retry]
async fn fetch() -> std::io::Result<()> {
    Some(())
}

fn main() {}
