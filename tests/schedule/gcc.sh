#!/bin/bash
# GCC's output is checked and scheduled, and then prints the same under QEMU.
# CSMITH_SEEDS sets the number of random programs; with 20 or more, libs.c gets every flag set too.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"
need_c_programs
need qemu-xtensa

oracle=$SOURCE_DIR/tests/oracle
seeds=${CSMITH_SEEDS:-3}
runnable=(-O2 -O0 -Os '-O2 -g')
others=(-mabi=windowed -fPIC -mconst16)
before=0 after=0 ran=0

# try SOURCE FLAGS: schedules it in bundles, with no warning.
try() {
    local flags
    read -ra flags <<<"$2"
    echo "${1##*/} $2"
    compile "$1" "${flags[@]}"
    expect 0 "$FLIXSCHED" check in.s
    schedule
    lacks summary 'warning'
    if [ "$2" = -O2 ]; then
        before=$((before + $(figure cycles before)))
        after=$((after + $(figure cycles after)))
    fi
}

# try_running SOURCE FLAGS: and one operation a line, for GNU as.
try_running() {
    local status=0
    try "$@"
    schedule --serial
    "$oracle/run.sh" in.s >wanted || status=$?
    [ "$status" != 124 ] || return 0 # Some random programs do not end.
    [ "$status" = 0 ] || fail "the input exits $status"
    LIMIT=20 expect 0 "$oracle/run.sh" out.s
    cmp wanted stdout || fail "the schedule prints something else"
    ran=$((ran + 1))
}

try_running "$oracle/libs.c" -O2
if [ "$seeds" -ge 20 ]; then
    for flags in "${runnable[@]:1}"; do try_running "$oracle/libs.c" "$flags"; done
    for flags in "${others[@]}"; do try "$oracle/libs.c" "$flags"; done
fi
for ((seed = 1; seed <= seeds; seed++)); do
    "$oracle/gen.sh" "$seed" >"seed$seed.c"
    try_running "seed$seed.c" -O2
    try_running "seed$seed.c" "${runnable[1 + seed % 3]}"
    try "seed$seed.c" "${others[seed % 3]}"
done

echo "$ran programs print the same; at -O2, $before -> $after cycles"
[ "$ran" -gt "$seeds" ] || fail "too few programs ran"
[ $((after * 10)) -le $((before * 9)) ] || fail "the cycles fall by less than 10%"
