#[derive(retry_core::Transient)]
enum StoreError {
    #[transient]
    #[permanent]
    Busy,
}

fn main() {}
