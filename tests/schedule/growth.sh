#!/bin/bash
# Bundles are wider than what they replace, yet whatever was in reach stays so.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"

# pairs COUNT: each is 4 bytes as written, and 8 as the bundle that saves a cycle.
pairs() {
    for ((i = 0; i < $1; i++)); do
        echo "l32i.n a$((4 + i % 4)), a2, 0 / l32i.n a$((8 + i % 4)), a2, 4"
    done
}

no_slower() {
    [ "$(figure cycles after)" -le "$(figure cycles before)" ] || fail "$(cat summary)"
}

# Bytes from the start of out.s, or of its loop, by the report.
loop_bytes() {
    "$FLIXSCHED" report --format=json out.s | jq '[.functions[].loops[].bytes] | max'
}

need jq
for level in -O1 -O2; do
    # A line that may not be relaxed, which `check` would report if it were out of reach.
    given "_beq a3, a12, 1f / $(pairs 28) / 1: ret"
    schedule "$level"
    given "_beqz.n a3, 1f / $(pairs 14) / 1: ret"
    schedule "$level"
    given "1: $(pairs 28) / _bne a3, a12, 1b / ret"
    schedule "$level"
    given "_loop a3, 1f / $(pairs 60) / 1: ret"
    schedule "$level"
    [ "$(loop_bytes)" -le 256 ] || fail "a loop of $(loop_bytes) bytes"

    # One that may: it must not cost more than the bundles save.
    given "beq a3, a12, 1f / $(pairs 28) / 1: ret"
    schedule "$level"
    no_slower
    given "loopnez a3, 1f / $(pairs 60) / 1: ret"
    schedule "$level"
    no_slower
    given "beqz a3, 1f / $(pairs 500) / 1: ret"
    schedule "$level"
    no_slower
done

# Nothing relaxes a jump or a literal load, which reach 128 and 256 KiB.
given "j 1f / .global g / g: .space 130000 / $(pairs 250) / 1: ret"
schedule -O1
[ "$(figure bytes after)" -le 1078 ] || fail "the jump does not reach: $(cat summary)"
given ".align 4 / 1: .word 5 / .space 261000 / $(pairs 250) / l32r a3, 1b / ret"
schedule -O1
[ "$(bundles | sed '/l32r/q' | grep -c ';')" -le 142 ] || fail "the literal is out of reach"

# Bubbles grow code too. The assembler has the last word.
need xtensa-lx106-elf-as
given "_beq a3, a12, 1f / $(for _ in {1..20}; do echo 'l32i a2, a2, 0'; done) / 1: ret"
expect 0 "$FLIXSCHED" schedule -O1 --serial --bubbles -o out.s in.s
expect 0 xtensa-lx106-elf-as -o out.o out.s
