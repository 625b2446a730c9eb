# shellcheck shell=bash disable=SC2034
# Timing and tables.

flixsched=${FLIXSCHED:-$BUILD_DIR/flixsched}
tools=$BUILD_DIR/tests/bench
gnu_as=xtensa-lx106-elf-as
llvm_mc=llvm-mc-22
missed=0
failed=0

die() {
    echo "bench: $*" >&2
    exit 2
}

installed() {
    local program
    for program; do
        command -v "$program" >/dev/null || return 1
    done
}

# calc FORMAT EXPRESSION
calc() {
    awk "BEGIN { printf \"$1\", ($2) }"
}

# measure STATUS SECONDS COMMAND...: repeats it for so long, and sets wall, cpu and mib. Any other
# exit status is a failure, since a command that gives up early would look fast.
measure() {
    local wanted=$1 status
    shift
    read -r wall cpu mib status < <("$tools/measure" "$@")
    [ "$status" != "$wanted" ] || return 0
    echo "FAILED with status $status: ${*:2:6}"
    failed=$((failed + 1))
    return 1
}

# judge FORMAT EXPRESSION CONDITION: sets figure to the value, marked unless it meets the condition.
judge() {
    figure=$(calc "$1" "$2")
    if [ "$(calc %d "($2) $3")" = 0 ]; then
        figure+=' !'
        missed=$((missed + 1))
    fi
}

# table TITLE WIDTHS HEADING...: starts a Markdown table. The first column is aligned left.
table() {
    local width rule=
    printf '\n%s\n\n' "$1"
    read -ra widths <<<"$2"
    shift 2
    row "$@"
    for width in "${widths[@]}"; do
        rule+="|$(printf '%*s' $((width + 1)) '' | tr ' ' -)${rule:+:}"
        [[ $rule == *: ]] || rule+=-
    done
    echo "$rule|"
}

row() {
    local column cells=("$@")
    printf '| %-*s |' "${widths[0]}" "$1"
    for ((column = 1; column < ${#widths[@]}; column++)); do
        printf ' %*s |' "${widths[column]}" "${cells[column]-}"
    done
    echo
}
