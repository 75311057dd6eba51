use retry_core::retry;

#[retry(blocking, keep(cursor))]
fn fetch(mut cursor: (usize, String)) -> std::io::Result<()> {
    (move || cursor.0 += 1)();
    Ok(())
}

fn main() {}
