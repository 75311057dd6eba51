use retry_core::retry;

#[retry(cancel = stop.recv())]
async fn fetch(stop: &mut tokio::sync::mpsc::Receiver<()>) -> std::io::Result<()> {
    Ok(())
}

fn main() {}
