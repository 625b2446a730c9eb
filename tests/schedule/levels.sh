#!/bin/bash
# What -O0, -O1, --bubbles and --serial each do.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"

# -O0 keeps the order, and marks the stall that it leaves.
given 'l32i a4, a2, 0 / add a4, a4, a4 / xor a5, a6, a7 / ret'
schedule -O0
in_order l32i add xor ret
has out.s 'add.*# flixsched: allow H2'
takes 5

# -O1 hides it.
schedule -O1
lacks out.s allow
takes 4 12

# -O0 puts a bundle's operations into legal slots,
given '{ ivp_addnx16 v0, v1, v2; ivp_lv2nx8_i v3, a2, 0 } / ret'
expect 1 "$FLIXSCHED" check in.s
schedule -O0
has out.s '\{ *ivp_lv2nx8_i.*ivp_addnx16'
takes 2

# and splits one that has none, reading before it writes.
given '{ ivp_mulnx16 wv0, v0, v1; ivp_mulnx16 wv1, v2, v3; ivp_lv2nx8_i v2, a2, 0 } / ret'
schedule -O0
in_order 'wv0' ret
bundles | sed '/wv1/q' | sed '$d' | grep ivp_lv && fail "the load overtakes its reader"
takes 3
given '{ s32i a4, a2, 0; s32i a5, a2, 4; movi a5, 1; movi a4, 2 } / ret'
schedule -O0 --serial
in_order 's32i a4' 'movi a4'
in_order 's32i a5' 'movi a5'

# Two writes of one register have no meaning to keep.
given '{ movi a4, 1; movi a4, 2 }'
expect 1 "$FLIXSCHED" schedule -O0 in.s
has stderr '^in.s:1:.*error.*\[double-write\]'
[ ! -s stdout ] || fail "it wrote $(cat stdout)"

# --bubbles writes stalls out at any level, and costs no cycle.
given 'l32i a4, a2, 0 / l32i a4, a4, 0 / ret'
for level in 0 1 2 3; do
    schedule "-O$level" --bubbles
    lacks out.s allow
    counts 4 '^\s*nop'
    takes 7
done

# A stall across an edge, and across a back edge, is seen.
given 'xor a6, a6, a7 / add a8, a6, a7 / l32i a4, a2, 0 / .global g / g: add a5, a4, a4 / ret'
schedule -O1
lacks out.s allow
given 'loop a3, 1f / add a5, a5, a4 / xor a6, a6, a7 / sub a8, a8, a6 / l32i a4, a2, 0 / 1: ret'
schedule -O1
lacks out.s allow

# Narrow forms and branches are widened to save a cycle, and only then.
given 'l32i.n a4, a2, 0 / l32i.n a5, a2, 4'
schedule -O1
has out.s '\{.*l32i .*l32i '
takes 1 8
given 'add.n a4, a4, a5 / add.n a4, a4, a6'
schedule -O1
unchanged
given '1: l32i a4, a2, 0 / beqz a3, 1b / ret'
schedule -O1
has out.s '\{ *beqz(\.w15)? .*l32i'
takes 2

# Work that fits into a stall is not bundled, as that would only cost bytes.
given 'l32i.n a4, a2, 0 / l32i.n a4, a4, 0 / add.n a5, a5, a6 / add.n a7, a7, a6 / ret.n'
schedule -O1
lacks out.s '\{'
takes 7 10

# Memory is told apart by base and offset.
given 's32i a4, a2, 0 / l32i a5, a2, 4 / l32i a6, a5, 0 / ret'
schedule -O1 --serial
in_order 'l32i a5' s32i
given 's32i a4, a2, 4 / addi a2, a2, 4 / l32i a5, a2, 0 / l32i a6, a5, 0 / ret'
schedule -O1
in_order s32i 'l32i a5'

# --serial writes forms that an assembler without bundles takes.
given '1: { beqz.w15 a3, 1b; l32i a4, a2, 0 } / addi.a a2, a2, 4 / add.a a2, a2, a3 / ret'
for level in 0 1; do
    schedule "-O$level" --serial
    lacks out.s '[{}]|\.w15|\.a '
    in_order l32i beqz ret
done

# The summary is one line, and -q drops it.
given 'l32i a4, a2, 0 / l32i a5, a2, 4 / ret'
schedule
has summary '^in.s: 3 -> 2 cycles, 9 -> 11 bytes'
[ "$(wc -l <summary)" = 1 ] || fail "$(cat summary)"
schedule -q
[ ! -s summary ] || fail "$(cat summary)"

# Bad input leaves the old output, even when that is the input.
given 'l32i a4, a2, 0 / add a4, a4'
cp in.s out.s
expect 1 "$FLIXSCHED" schedule -o in.s in.s
has stderr '^in.s:2:.*error'
unchanged
