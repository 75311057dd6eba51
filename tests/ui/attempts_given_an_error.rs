use retry_core::Policy;

fn main() {
    let _ = Policy::new().attempts().failed(std::io::Error::other("down"));
}
