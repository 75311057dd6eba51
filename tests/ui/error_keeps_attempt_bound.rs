use retry_core::retry;

#[retry(attempt = n, trys = 3)]
async fn fetch() -> std::io::Result<()> {
    println!("{n}");
    Ok(())
}

fn main() {}
