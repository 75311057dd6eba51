# No standard library and no allocator.
source "$(dirname "$0")/common.sh"
source .ci/refusals.sh
export CARGO_TARGET_DIR="$consumer_target"
cd tests/platforms/no_std

# rustc refuses a final artifact if a dependency brings std's panic handler beside the crate's own,
# or brings `alloc` with no allocator.
build_firmware() {
    cargo rustc --locked --lib --crate-type staticlib --features "panic-handler,$*" -- -C panic=abort
}

build_firmware
fails_with_one_error 'found duplicate lang item `panic_impl`' build_firmware link-std
fails_with_one_error 'no global memory allocator found' build_firmware link-alloc
cargo clippy --locked --lib --features panic-handler -- -D warnings -C panic=abort
cargo test --locked
check_refused_programs

# Another crate in the build may turn on any feature.
cargo test --locked --features retry-core/default
