# shellcheck shell=bash
# What the tests of `flixsched schedule` share, on top of lib.sh.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"
export LC_ALL=C

# given TEXT: writes in.s. A line of its own needs no tab, and " / " separates lines too.
given() {
    printf '%s\n' "${1// \/ /$'\n'}" | sed -E '/^[^ ]*:/!s/^/\t/' >in.s
}

# schedule [OPTION]...: from in.s to out.s, which must then have no error and no unmarked hazard.
schedule() {
    expect 0 "$FLIXSCHED" schedule "$@" -o out.s in.s
    lacks stderr 'unscheduled|\[schedule\]'
    mv stderr summary
    expect 0 "$FLIXSCHED" check --werror -Wno-stale-read -Wno-stream -Wno-address out.s
}

# The operations of out.s, with single spaces and without padding: a line for each bundle.
bundles() {
    sed -E 's/#.*//; s/^[^[:space:]]*://; /^[[:space:]]*\./d; s/[{}]//g; s/[[:space:]]+/ /g' out.s |
        sed -E 's/(^|;) ?nop ?;/\1/g; s/(^|;) ?nop ?;/\1/g; s/; ?nop ?$//; s/^ //; s/ $//; /^$/d'
}

# in_order PATTERN...: each matches a later bundle than the last match of the one before it.
in_order() {
    local pattern lines previous=0
    for pattern; do
        lines=$(bundles | grep -nE -- "$pattern" | cut -d: -f1) || fail "no '$pattern': $(cat out.s)"
        [ "${lines%%$'\n'*}" -gt "$previous" ] || fail "'$pattern' comes too early: $(cat out.s)"
        previous=${lines##*$'\n'}
    done
}

# counts NUMBER PATTERN: how many lines of out.s match.
counts() {
    [ "$(grep -acE -- "$2" out.s)" = "$1" ] || fail "'$2' is not on $1 lines: $(cat out.s)"
}

unchanged() {
    cmp -s in.s out.s || fail "the text changed: $(diff in.s out.s)"
}

# figure cycles|bytes before|after: from the last summary.
figure() {
    local group=1
    [ "$2" = before ] || group=2
    sed -nE "s/.*[ ]([0-9]+) -> ([0-9]+) $1.*/\\$group/p" summary | grep .
}

# takes CYCLES [BYTES]: what the last schedule came to.
takes() {
    [ "$(figure cycles after)" = "$1" ] || fail "not $1 cycles: $(cat summary out.s)"
    [ $# = 1 ] || [ "$(figure bytes after)" = "$2" ] || fail "not $2 bytes: $(cat summary out.s)"
}

# compile SOURCE FLAG...: from C to in.s.
compile() {
    local source=$1
    shift
    "$SOURCE_DIR/tests/oracle/compile.sh" "$source" in.s -ffunction-sections "$@"
}

need_c_programs() {
    need xtensa-lx106-elf-gcc csmith
    echo '#include <stdio.h>' >probe.c
    compile probe.c 2>/dev/null || skip "picolibc is not installed"
}
