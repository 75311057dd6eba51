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

features=$(manifest retry-core '.features | keys[]')
for feature in "" $features default,wasm; do
    echo "--- feature: ${feature:-none}"
    cargo clippy --locked --no-deps --package retry-core --no-default-features --features "$feature" \
        -- -D warnings
done

# If nothing is left that could wake a test, Node exits with 0 and prints no result.
test_to_the_end() {
    local output
    output=$(cargo test --locked "$@") || fail "$output"
    echo "$output"
    [[ $(grep -c '^running' <<<"$output") == $(grep -c '^test result' <<<"$output") ]] ||
        fail "a test never ended"
}

cd tests/platforms/wasm
cargo clippy --locked --all-targets -- -D warnings
test_to_the_end
test_to_the_end --features retry-core/default

echo "--- with no JavaScript host, \`std\` changes nothing for a no_std crate"
for features in "" retry-core/std retry-core/default; do
    test_to_the_end --no-default-features --features "$features"
done
cd ../no_std
check_refused_programs --features retry-core/default
