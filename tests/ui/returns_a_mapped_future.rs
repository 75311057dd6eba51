use futures_util::FutureExt;
use retry_core::retry;

#[retry]
fn fetch() -> impl Future<Output = Option<u32>> {
    async move { 1 }.map(Some)
}

fn main() {}
