# Formatting, clippy and rustdoc, with warnings denied.
source "$(dirname "$0")/common.sh"

cargo fmt --all --check
# As a newcomer runs it. The dev-dependencies below turn on features that could hide an error.
cargo check --locked
for features in "" --all-features; do
    cargo clippy --locked --workspace --all-targets $features -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps $features
done
# As docs.rs builds it, with a badge on each name that needs a feature.
RUSTC_BOOTSTRAP=retry_core RUSTDOCFLAGS="--cfg docsrs -D warnings" \
    cargo doc -p retry-core --no-deps --all-features

for package in $(git ls-files benches/Cargo.toml 'benches/*/Cargo.toml' 'tests/platforms/*/Cargo.toml'); do
    cargo fmt --check --manifest-path "$package"
    # wasm.sh lints this one, for its own target.
    [[ $package == tests/platforms/wasm/* ]] && continue
    cargo clippy --locked --all-targets --manifest-path "$package" --target-dir "$consumer_target" \
        -- -D warnings
done
