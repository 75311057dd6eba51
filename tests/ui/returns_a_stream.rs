use retry_core::retry;

#[retry]
fn fetch() -> impl futures_util::Stream<Item = std::io::Result<u8>> {
    futures_util::stream::empty()
}

fn main() {}
