use retry_core::retry;

#[retry]
fn fetch() -> impl Future<Output = u32> {
    async move { 1 }
}

fn main() {}
