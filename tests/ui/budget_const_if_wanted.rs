use std::pin::Pin;

use retry_core::{Budget, retry};

const BUDGET: Budget = Budget::new(0.1, 20);

#[retry(budget = is_shared.then_some(Some(Pin::new(&BUDGET))))]
async fn fetch(is_shared: bool) -> Option<u32> {
    None
}

fn main() {}
