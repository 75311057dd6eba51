#[derive(retry_core::Transient)]
enum StoreError {
    Io(#[transient] std::io::Error),
}

fn main() {}
