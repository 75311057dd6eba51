#[derive(retry_core::Transient)]
#[transient]
enum StoreError {
    Busy,
}

fn main() {}
