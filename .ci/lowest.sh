# retry-core with every feature, on the lowest versions that its manifest and the macro's allow.
source "$(dirname "$0")/common.sh"
export CARGO_TARGET_DIR="$PWD/target/lowest"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Only the published crates: the tests' dependencies would raise the versions.
cp --recursive retry-core retry-macro docs README.md "$scratch"
sed -e '/^\[package\]/,$d' -e 's/^members = .*/members = ["retry-core", "retry-macro"]/' \
    Cargo.toml >"$scratch/Cargo.toml"
cd "$scratch"

# This fails if another dependency needs more than a manifest declares: raise it there.
RUSTC_BOOTSTRAP=1 cargo generate-lockfile -Z direct-minimal-versions
cargo build --locked --package retry-core --all-features --config profile.dev.debug=false
