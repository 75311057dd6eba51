use retry_core::retry;

#[retry]
async fn copy(from: &mut Vec<u8>, to: &mut Vec<u8>, mut left: usize, _log: &mut String) -> Option<usize> {
    to.push(from.pop()?);
    left -= 1;
    Some(left)
}

fn main() {}
