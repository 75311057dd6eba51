#[derive(retry_core::Transient)]
enum StoreError {
    #[transient(after_ms = 5)]
    Busy,
}

fn main() {}
