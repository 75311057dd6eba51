use retry_core::retry;

#[retry]
async fn fetch() {
    println!("done");
}

fn main() {}
