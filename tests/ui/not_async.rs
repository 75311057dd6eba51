use retry_core::retry;

#[retry]
fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
