use retry_core::retrying;

async fn send(mut batch: Vec<u8>) -> Option<u8> {
    retrying!(clone(batch), keep(batch), async { batch.pop() }).await
}

fn main() {}
