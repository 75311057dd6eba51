use retry_core::retry;

type Stop<'a> = &'a mut tokio::sync::mpsc::Receiver<()>;

#[retry(cancel = stop.recv())]
async fn fetch(stop: Stop<'_>) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
