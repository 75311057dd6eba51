# A new application outside the checkout installs retry-core and runs the attribute.
source "$(dirname "$0")/common.sh"
export CARGO_TARGET_DIR="$consumer_target"
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

new_app() {
    cargo new --quiet --vcs none "$scratch/$1"
    cd "$scratch/$1"
    cp "$checkout/tests/platforms/app/src/main.rs" src/
    cargo add --quiet tokio --features macros,rt,time
}

echo "--- from the output of cargo package"
version=$(manifest retry-core .version)
cargo package --quiet --allow-dirty --no-verify --package retry-macro --package retry-core
for crate in retry-core retry-macro; do
    tar --extract --file "$CARGO_TARGET_DIR/package/$crate-$version.crate" --directory "$scratch"
    for file in LICENSE-APACHE LICENSE-MIT README.md; do
        cmp "$file" "$scratch/$crate-$version/$file"
    done
done
new_app from-package
cat >>Cargo.toml <<TOML
retry-core = { path = "../retry-core-$version" }

[patch.crates-io]
retry-macro = { path = "../retry-macro-$version" }
TOML
cargo run --quiet

echo "--- from a git URL, so without uncommitted changes"
new_app from-git
cargo add --quiet retry-core --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)"
cargo run --quiet
