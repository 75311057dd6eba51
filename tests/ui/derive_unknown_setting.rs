#[derive(retry_core::Transient)]
#[transient(all)]
enum StoreError {
    Busy,
}

fn main() {}
