use retry_core::{Budget, retry};

const BUDGET: Budget = Budget::new(0.1, 20);

#[retry(budget = &BUDGET)]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
