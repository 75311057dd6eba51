# The README's test command, with a server for the tests that need PostgreSQL.
source "$(dirname "$0")/common.sh"
source .ci/postgres.sh

mkdir -p target
cargo test --workspace --all-features 2>&1 | tee target/tests.log
if grep 'left out ' target/tests.log; then
    fail "the PostgreSQL tests did not run"
fi
# Also the test that a retry allocates nothing, which the `metrics` feature rules out.
cargo test --workspace
