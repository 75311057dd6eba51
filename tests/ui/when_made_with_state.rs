use retry_core::retry;

fn at_most(mut left: u32) -> impl FnMut(&std::io::Error) -> bool {
    move |_| {
        left -= 1;
        left > 0
    }
}

#[retry(when = at_most(2))]
async fn fetch() -> std::io::Result<()> {
    Ok(())
}

fn main() {}
