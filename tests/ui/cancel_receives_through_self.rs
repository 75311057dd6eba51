use retry_core::retry;

struct Worker<'a> {
    stop: &'a mut tokio::sync::mpsc::Receiver<()>,
}

impl Worker<'_> {
    #[retry(cancel = self.stop.recv())]
    async fn fetch(self) -> Option<u32> {
        None
    }
}

fn main() {}
