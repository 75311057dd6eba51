use retry_core::retry;

#[retry(blocking)]
fn fetch(reader: &mut impl std::io::Read) -> std::io::Result<()> {
    reader.read_to_end(&mut Vec::new()).map(drop)
}

fn main() {}
