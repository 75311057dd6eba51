use retry_core::retrying;

pub async fn next() -> Option<Result<u8, u8>> {
    retrying!(async { Some(Err::<u8, u8>(1)) }).await
}

fn main() {}
