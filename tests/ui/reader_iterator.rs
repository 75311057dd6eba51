use retry_core::retry;

#[retry]
async fn fetch(rows: impl Iterator<Item = u8>) -> std::io::Result<()> {
    rows.next();
    Ok(())
}

fn main() {}
