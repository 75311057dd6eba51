use retry_core::{Budget, retry};

fn budget() -> Budget {
    Budget::new(0.1, 20)
}

#[retry(budget = &(budget()))]
async fn fetch() -> Option<u32> {
    None
}

fn main() {}
