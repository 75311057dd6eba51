# What the jobs share. Sourcing it moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools="${TMPDIR:-/tmp}/retry-ci"
# The consumer crates are outside the workspace, and share one build of the macro.
consumer_target="$PWD/target/platforms"

fail() {
    echo "error: $*" >&2
    exit 1
}

apt_install() {
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2
}

# need COMMAND [DEBIAN_PACKAGE]
need() {
    command -v "$1" >/dev/null || apt_install "${2:-$1}"
}

# manifest PACKAGE JQ_FILTER: reads from the manifest of a workspace member.
manifest() {
    need jq
    cargo metadata --no-deps --format-version 1 |
        jq --exit-status --raw-output ".packages[] | select(.name == \"$1\") | $2"
}

# use_rust VERSION [TARGET]: puts conda-forge's toolchain first on the PATH.
use_rust() {
    local prefix="$tools/rust-$1${2:+-$2}"
    if [[ ! -e $prefix/.complete ]]; then
        command -v micromamba >/dev/null ||
            fail "Rust $1 comes from conda-forge: install micromamba and put it on the PATH"
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
            "rust=$1" ${2:+"rust-std-$2=$1"}
        touch "$prefix/.complete"
    fi
    export PATH="$prefix/bin:$PATH" CARGO_TARGET_DIR="$PWD/target/rust-$1"
    [[ $(rustc --version) == "rustc $1"[.\ ]* ]] || fail "wanted Rust $1, got $(rustc --version)"
}
