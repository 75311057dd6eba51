use retry_core::retry;

struct Reply;

#[retry]
async fn fetch() -> Reply {
    Reply
}

fn main() {}
