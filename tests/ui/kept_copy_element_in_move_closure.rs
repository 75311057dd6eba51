use retry_core::retry;

#[retry(keep(counts))]
async fn count(mut counts: [u32; 2]) -> Option<u32> {
    let mut set = move |index: usize, count| counts[index] = count;
    set(0, 1);
    None
}

fn main() {}
