use retry_core::retry;

type Queue<'a> = &'a mut Vec<u8>;

#[retry]
async fn fetch(queue: Queue<'_>) -> std::io::Result<()> {
    queue.pop();
    Ok(())
}

fn main() {}
