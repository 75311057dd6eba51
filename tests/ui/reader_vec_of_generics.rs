use retry_core::retry;

#[retry]
async fn fetch(rows: Vec<impl Send>) -> std::io::Result<()> {
    rows.clear();
    Ok(())
}

fn main() {}
