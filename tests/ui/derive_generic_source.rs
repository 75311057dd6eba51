#[derive(retry_core::Transient)]
enum StoreError<E> {
    Backend(#[source] E),
}

fn main() {
    retry_core::transient(&StoreError::Backend(std::fmt::Error));
}
