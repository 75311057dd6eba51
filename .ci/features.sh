# retry-core with no feature, with each alone, and with all.
source "$(dirname "$0")/common.sh"

features=$(manifest retry-core '.features | keys[]')
for feature in "" $features; do
    echo "--- feature: ${feature:-none}"
    cargo clippy --package retry-core --no-default-features --features "$feature" -- -D warnings
done
echo "--- all features"
cargo clippy --package retry-core --all-features -- -D warnings
