# Runs each example as a user would: with its own features alone, and no set-up.
source "$(dirname "$0")/common.sh"

examples=$(manifest retry-workspace '.targets[] | select(.kind == ["example"])
    | "--example=\(.name) --features=\(."required-features" // [] | join(","))"') ||
    fail "found no examples"

while read -r example features; do
    echo "--- cargo run $example $features"
    timeout 15m cargo run --quiet "$example" "$features" </dev/null
done <<<"$examples"
