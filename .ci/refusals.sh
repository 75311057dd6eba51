# Checks of builds that must fail. trybuild would not do: it shows ten identical errors as one.

# fails_with_one_error TEXT COMMAND...
fails_with_one_error() {
    local text=$1 output
    shift
    if output=$(CARGO_TERM_COLOR=never "$@" 2>&1); then
        fail "this must not compile: $*"
    fi
    [[ $output == *"$text"* && $output == *"due to 1 previous error"* ]] ||
        fail "expected one error, with \"$text\", from $*: $output"
    echo "refused as expected: $text"
}

# check_refused_programs [CARGO_OPTION...]
check_refused_programs() {
    local program
    for program in refused/*.rs; do
        fails_with_one_error "$(sed -n '1s|^// ||p' "$program")" \
            cargo check --locked --features refused --example "$(basename "$program" .rs)" "$@"
    done
}
