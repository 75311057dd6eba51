# The README's test command, then with every feature, then the tests that need a database server.
source "$(dirname "$0")/common.sh"

# Only this run tests that a retry allocates nothing, which the `metrics` feature rules out.
cargo test --workspace
cargo test --workspace --all-features
source .ci/databases.sh
cargo test --workspace --all-features --test '*_database' -- --ignored
