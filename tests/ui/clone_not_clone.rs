use retry_core::retry;

#[retry(clone(file))]
async fn fetch(file: std::fs::File) -> std::io::Result<()> {
    drop(file);
    Ok(())
}

fn main() {}
