#!/bin/bash
# Faults that similar tools have shipped. Each case tempts the scheduler with a stall to fill.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"

# holds TEXT PATTERN...: the bundles keep this order at every level that only reorders.
holds() {
    given "$1"
    shift
    schedule -O1 && in_order "$@"
    schedule -O1 --serial && in_order "$@"
    schedule -O0 && in_order "$@"
}

# The branch sees the new pointer, and no offset is folded below 0.
holds '1: s32i a5, a3, 0 / addi a3, a3, 4 / bltu a3, a4, 1b' 'addi.* a3' bltu
schedule -O2
lacks out.s 's32i.*-4'

# Accesses through different pointers may overlap, unless the user says that they do not.
aliased='s32i a4, a2, 0 / l8ui a5, a3, 1 / l32i a6, a5, 0 / ret'
holds "$aliased" s32i l8ui
given "# flixsched: noalias a2, a3 / $aliased"
schedule -O1 --serial
in_order l8ui s32i
expect 0 "$FLIXSCHED" verify in.s out.s
has stdout noalias

# Nothing crosses a memw, and none is dropped.
given '# flixsched: noalias a2, a3 / loop a6, 1f / l32i a4, a2, 0 / memw / s32i a4, a3, 0 / memw
1: memw / memw / ret'
for level in 1 2 3; do
    schedule "-O$level"
    [ "$(bundles | cut -d' ' -f1 | xargs)" = 'loop l32i memw s32i memw memw memw ret' ] ||
        fail "$(cat out.s)"
done

# A destination may be read too.
holds 'l32i a2, a5, 0 / moveqz a2, a3, a4 / ret' l32i moveqz
holds 'movi a2, 7 / moveqz a2, a3, a4 / ret' movi moveqz
holds 'const16 a2, 1 / const16 a2, 2 / l32i a3, a2, 0' 'a2, 1' 'a2, 2' l32i
holds 'ivp_mulnx16 wv0, v0, v1 / ivp_mulanx16 wv0, v2, v3' ivp_mulnx16 ivp_mulanx16
holds 'ivp_muln_2xf32 v0, v1, v1 / ivp_addnx16t v0, v2, v3, vb0' ivp_muln ivp_addnx16t
holds 'ivp_lv2nx8_ip v0, a2, 64 / ivp_lv2nx8_i v1, a2, 0 / ret' v0 ret
expect 0 "$FLIXSCHED" verify in.s out.s

# An unknown opcode is an error, or on request a barrier that is kept as written.
given 'l32i a4, a2, 0 / my_tie_op  a4,a5 / l32i a6, a2, 4 / l32i a7, a6, 0'
expect 1 "$FLIXSCHED" schedule in.s
has stderr '^in.s:2:.*\[unknown-opcode\]'
expect 0 "$FLIXSCHED" schedule --unknown=barrier -o out.s in.s
has stderr 'incomplete|at least'
has out.s $'^\tmy_tie_op  a4,a5'
in_order 'l32i a4' my_tie_op 'l32i a6'

# A mnemonic's case is free.
holds 'L32I a3, a2, 0 / ADD a2, a3, a4' 'L32I|l32i' 'ADD|add'

# A relaxed line is never packed.
given 'movi a2, 100000 / l32i a4, a3, 1024 / addi a5, a5, 200 / xor a6, a6, a7 / l32i a8, a9, 0'
for level in 1 2 3; do
    schedule "-O$level"
    lacks out.s '\{.*(100000|1024|200)'
done

# Both operations read old values, so the bundle has no serial order.
given '{ add a6, a7, a8; nop; sub a7, a6, a8 } / ret'
for level in 0 1 2 3; do
    schedule "-O$level"
    has out.s '\{.*(add.*sub|sub.*add).*\}'
done
expect 1 "$FLIXSCHED" schedule --serial in.s
has stderr '^in.s:1:.*error'
# With a register to spare it can be split.
given '.global f / .type f, @function / f: { add a2, a3, a4; nop; sub a3, a2, a4 } / ret'
schedule --serial
expect 0 "$FLIXSCHED" run out.s --arg 100 --arg 20 --arg 3 --print a2:u32 --print a3:u32
has stdout '\b23\b'
has stdout '\b97\b'

# A load does not rise above its guard.
holds 'l32i a2, a4, 0 / beqz a2, 1f / l32i a3, a2, 0 / 1: movi a3, 0 / ret' beqz 'l32i a3'

# Padding under no-transform stays.
given '.begin no-transform / .rept 12 / nop / .endr / .end no-transform'
schedule
counts 12 '^\s*nop\s*$'

# A loop does not end in a call, and the nop that prevents it stays.
given 'loopnez a2, 1f / addi a3, a3, 4 / call8 f / 1: retw'
expect 1 "$FLIXSCHED" schedule in.s
has stderr '\[loop-end\]'
holds 'loopnez a2, 1f / addi a3, a3, 4 / call8 f / nop / 1: retw' call8 nop retw
holds 'loop a2, 1f / beqz a3, 2f / addi a4, a4, 1 / 2: nop / 1: ret' beqz addi nop ret
holds 'loop a2, 1f / mull a5, a5, a5 / rsr.lcount a3 / addi a4, a4, 1 / 1: ret' loop ret

# The shift amount is a register like any other.
holds 'l32i a3, a2, 0 / ssl a3 / sll a4, a5 / ssai 8 / src a6, a7, a8' ssl sll
given 'l32i a3, a2, 0 / ssl a3 / sll a4, a5 / ssai 8 / src a6, a7, a8'
schedule -O1 --serial
in_order ssl sll ssai src

# Nothing crosses entry or a call, or a write of the stack pointer.
holds 'entry a1, 32 / movi a10, 1 / call8 f / add a2, a10, a3 / retw' entry movi call8 add retw
holds 'addi a1, a1, -16 / s32i a4, a2, 0 / ret' 'a1, a1' s32i
holds 'l32i a4, a2, 0 / l32i a4, a4, 0 / addi a1, a1, 16 / ret' 'l32i a4, a4' 'a1, a1'

# Floating-point flags stay ahead of a read of them.
holds 'ivp_muln_2xf32 v0, v1, v1 / ivp_addn_2xf32 v0, v0, v0 / rur.fsr a2 / add a2, a2, a2' \
    ivp_addn rur.fsr

# A masked gather keeps lanes of the one before, so a store to that one's table awaits the drain.
given '# flixsched: noalias a2, a3 / ivp_gatheranx16 gr0, a2, v1 / ivp_muln_2xf32 v2, v2, v2
ivp_muln_2xf32 v2, v2, v2 / ivp_gatheranx16t gr0, a3, v2, vb0 / ivp_gatherdnx16 v0, gr0
s32i a5, a2, 0 / ret'
schedule
in_order gatherd s32i
