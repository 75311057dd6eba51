# A consumer, and the README's test command, on the declared `rust-version`.
source "$(dirname "$0")/common.sh"

version=$(manifest retry-core .rust_version)
use_rust "$version"
RUSTFLAGS="-D warnings" cargo run --locked --manifest-path tests/platforms/app/Cargo.toml
cargo test --workspace
