# The README's test command, with a server for the tests that need PostgreSQL.
source "$(dirname "$0")/common.sh"
source .ci/postgres.sh

cargo test --workspace --all-features
# Also the test that a retry allocates nothing, which the `metrics` feature rules out.
cargo test --workspace
