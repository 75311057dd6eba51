use retry_core::retry;

async fn cached() -> std::io::Result<()> {
    Ok(())
}

#[retry(give_up = |_, _| cached())]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
