#[derive(retry_core::Transient)]
enum StoreError {
    Copy { source: String },
}

fn main() {}
