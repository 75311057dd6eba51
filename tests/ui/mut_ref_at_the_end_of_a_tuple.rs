use retry_core::retry;

#[retry]
async fn pop((.., batch): (u8, u8, &mut Vec<u8>)) -> Option<u8> {
    batch.pop()
}

fn main() {}
