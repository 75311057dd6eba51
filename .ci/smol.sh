# Another executor, with no tokio in the build.
source "$(dirname "$0")/common.sh"
source .ci/refusals.sh
export CARGO_TARGET_DIR="$consumer_target"
cd tests/platforms/smol

tree=$(cargo tree --locked --target all --prefix none)
if grep '^tokio ' <<<"$tree"; then
    fail "tokio is in the dependency tree"
fi
cargo test --locked
check_refused_programs
