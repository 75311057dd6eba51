# The README's test command, and then the tests that it ignores for want of a database server.
source "$(dirname "$0")/common.sh"

cargo test --workspace --all-features
(
    source .ci/databases.sh
    cargo test --workspace --all-features --test '*_database' -- --ignored
)
# Also the test that a retry allocates nothing, which the `metrics` feature rules out.
cargo test --workspace
