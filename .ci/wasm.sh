# wasm32-unknown-unknown under Node.
source "$(dirname "$0")/common.sh"
source .ci/refusals.sh
need node nodejs
use_rust 1.96.0 wasm32-unknown-unknown

# The runner must be of the same version as the library.
bindgen=$(cargo pkgid --manifest-path tests/platforms/wasm/Cargo.toml wasm-bindgen)
bindgen=${bindgen##*@}
runner="$tools/wasm-bindgen-$bindgen/bin/wasm-bindgen-test-runner"
[[ -x $runner ]] || cargo install --debug --locked --root "$tools/wasm-bindgen-$bindgen" \
    --bin wasm-bindgen-test-runner "wasm-bindgen-cli@$bindgen"

export CARGO_BUILD_TARGET=wasm32-unknown-unknown CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="$runner"

for features in --features=wasm "--no-default-features --features=wasm" --no-default-features; do
    cargo clippy --locked --no-deps --package retry-core $features -- -D warnings
done

cd tests/platforms/wasm
cargo clippy --locked --all-targets -- -D warnings
cargo test --locked
cargo test --locked --features retry-core/default
for features in retry-core/default retry-core/std; do
    fails_with_one_error "turn on retry-core's \`wasm\` feature" \
        cargo check --locked --no-default-features --features "$features" --tests
done
