use retry_core::retry;

#[track_caller]
#[retry(blocking)]
fn line() -> Option<u32> {
    Some(std::panic::Location::caller().line())
}

fn main() {}
