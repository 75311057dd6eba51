use retry_core::retrying;

pub async fn fetch() -> std::io::Result<()> {
    retrying!(blocking, async { Ok(()) })
}

fn main() {}
