use retry_core::retry;

#[retry]
async fn fetch() -> std::io::Result<()> {
    let _count: u32 = "one";
    Ok(())
}

fn main() {}
