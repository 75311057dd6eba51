# retry-core with no feature, with each alone, and with all.
source "$(dirname "$0")/common.sh"

features=$(manifest retry-core '.features | keys[]')
for feature in "" $features; do
    echo "--- feature: ${feature:-none}"
    cargo clippy --package retry-core --no-default-features --features "$feature" -- -D warnings
done
echo "--- all features"
cargo clippy --package retry-core --all-features -- -D warnings

echo "--- a no_std crate's code, when other crates turn on every feature"
consumer=$(mktemp -d)
trap 'rm -rf "$consumer"' EXIT
# A copy, with the workspace's lock file: its own has none of those dependencies.
cp --recursive tests/platforms/no_std/{Cargo.toml,refused,src,tests} Cargo.lock "$consumer"
sed --in-place "s|\.\./\.\./\.\.|$PWD|" "$consumer/Cargo.toml"
cargo check --manifest-path "$consumer/Cargo.toml" --target-dir "$consumer_target" \
    --features "$(printf 'retry-core/%s,' $features)"
