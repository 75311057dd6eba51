use retry_core::retry;

type Next = Option<Result<u8, u8>>;

#[retry]
async fn fetch() -> Next {
    None
}

fn main() {}
