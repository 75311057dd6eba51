use retry_core::{Budget, retry};

struct Server {
    budget: Budget,
}

const SERVERS: [Server; 1] = [Server { budget: Budget::new(0.1, 20) }];

#[retry(budget = &(SERVERS[0].budget))]
async fn fetch() -> Option<u32> {
    None
}

fn main() {}
