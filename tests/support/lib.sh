# shellcheck shell=bash
# Sourced by each shell test: gives it an empty working directory and a few assertions.
set -euo pipefail
: "${SOURCE_DIR:?run this through make check}" "${FLIXSCHED:?}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

skip() {
    echo "SKIP: $*" >&2
    exit 77
}

# need PROGRAM...: skips the test unless all are installed.
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# expect STATUS COMMAND...: runs it, leaving what it printed in ./stdout and ./stderr.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    [ "$status" = "$wanted" ] || fail "$* exited $status, not $wanted: $(cat stdout stderr)"
}

# has FILE PATTERN, lacks FILE PATTERN: extended regular expressions.
has() {
    grep -aqE -- "$2" "$1" || fail "$1 lacks '$2': $(cat "$1")"
}

lacks() {
    ! grep -aqE -- "$2" "$1" || fail "$1 has '$2': $(cat "$1")"
}
