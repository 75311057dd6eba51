use retry_core::retry;

#[retry]
fn fetch(id: u32) -> std::pin::Pin<Box<dyn Future<Output = Option<u32>>>> {
    let id = id + 1;
    Box::pin(async move { Some(id) })
}

fn main() {}
