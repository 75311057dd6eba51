use retry_core::retrying;

pub async fn fetch(stop: &mut tokio::sync::mpsc::Receiver<()>) -> std::io::Result<()> {
    retrying!(cancel = stop.recv(), async { Ok(()) }).await
}

fn main() {}
