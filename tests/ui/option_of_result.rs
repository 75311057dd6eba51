use retry_core::retry;

#[retry]
async fn fetch() -> Option<std::io::Result<u8>> {
    None
}

fn main() {}
