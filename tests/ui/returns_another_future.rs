use retry_core::retry;

#[retry]
fn fetch() -> impl Future<Output = Option<u32>> {
    std::future::ready(None)
}

fn main() {}
