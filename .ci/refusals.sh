# Checks of builds that must fail. trybuild would not do: it shows ten identical errors as one.

# errors_of COMMAND...
errors_of() {
    if CARGO_TERM_COLOR=never "$@" 2>&1; then
        fail "this must not compile: $*"
    fi
}

# fails_with_one_error TEXT COMMAND...
fails_with_one_error() {
    local output
    output=$(errors_of "${@:2}")
    [[ $output == *"$1"* && $output == *"due to 1 previous error"* ]] ||
        fail "expected one error, with \"$1\", from ${*:2}: $output"
    echo "refused as expected: $1"
}

# fails_first_with TEXT COMMAND...
fails_first_with() {
    local output
    output=$(errors_of "${@:2}")
    [[ $(grep --max-count 1 '^error' <<<"$output") == *"$1"* ]] ||
        fail "expected \"$1\" in the first error from ${*:2}: $output"
    echo "refused as expected: $1"
}

# check_refused_programs [CARGO_OPTION...]
check_refused_programs() {
    local program text check
    for program in refused/*.rs; do
        text=$(sed -n '1s|^// ||p' "$program")
        check=(cargo check --locked --features refused --example "$(basename "$program" .rs)" "$@")
        case $text in
        "first of several: "*) fails_first_with "${text#*: }" "${check[@]}" ;;
        *) fails_with_one_error "$text" "${check[@]}" ;;
        esac
    done
}
