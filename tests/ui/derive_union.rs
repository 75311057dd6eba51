#[derive(retry_core::Transient)]
union StoreError {
    code: u32,
}

fn main() {}
