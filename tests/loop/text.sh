#!/bin/bash
# What pipelining leaves alone, and what it does to the text around a loop.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"
cases=$SOURCE_DIR/tests/loop/cases

# function_of LINES: writes in.s, a windowed function of those lines, which ` / ` separates.
function_of() {
    printf '.global f\n.type f, @function\nf:\nentry a1, 32\n%s\nretw\n' "${1// \/ /$'\n'}" >in.s
}

schedule() {
    expect 0 "$FLIXSCHED" schedule --werror -o out.s "$@"
    expect 0 "$FLIXSCHED" verify "${@: -1}" out.s
}

pipelined() {
    function_of "$1"
    schedule in.s
    has out.s 'loop: interval .* stages'
}

# left_alone REASON LINES
left_alone() {
    function_of "$2"
    schedule in.s
    has out.s "not pipelined: $1"
    lacks out.s '\.Lflix'
}

sum='l32i a5, a3, 0 / addi a3, a3, 4 / mull a5, a5, a5 / add a4, a4, a5'

# Exactly as many loads as the count, however short.
pipelined "loopnez a2, 1f / $sum / 1:"
for count in 0 1 2 3 4 5 6 7 8 9 17; do
    expect 0 "$FLIXSCHED" run --trace --buffer 'x=i32[32]' --arg "$count" --arg x --arg 0 out.s
    loads=$(cat stdout stderr | grep -E '^ *[0-9]+ ' | grep -o 'l32i' | wc -l || true)
    [ "$loads" = "$count" ] || fail "$loads loads for a count of $count"
done

# A count of 0 still means 2^32 to a plain `loop`.
pipelined "loop a2, 1f / $sum / 1:"
expect 1 "$FLIXSCHED" run --max-steps 200 --buffer 'x=i32[256]' --arg 0 --arg x --arg 0 out.s
# A negative count still skips `loopgtz`.
pipelined "loopgtz a2, 1f / $sum / 1:"
expect 0 "$FLIXSCHED" run --max-steps 20 --arg -5 --arg 0 --arg 0 out.s

# No store gets an offset that it cannot encode, and no zero-overhead loop appears.
schedule "$cases/fill_words.s"
has out.s '_kernel:'
lacks out.s 's32i[^;}]*-[0-9]|loopnez'

left_alone 'its body has a barrier' \
    '# flixsched: noalias a3, a4 / loopnez a2, 1f / l32i a5, a3, 0 / memw / s32i a5, a4, 0 / memw / 1:'
left_alone 'its body moves the stack pointer' "loopnez a2, 1f / addi a1, a1, -16 / $sum / addi a1, a1, 16 / 1:"
left_alone 'its function uses the loop registers' "loopnez a2, 1f / $sum / 1: / rsr.lend a2"
left_alone 'its body has more than one block' "loopnez a2, 1f / beqz a4, 2f / $sum / 2: / nop / 1:"
left_alone 'its count is not known' "1: / $sum / bnez a5, 1b"
left_alone 'its count would need a division' "1: / $sum / addi a2, a2, -3 / bnez a2, 1b"
left_alone 'it has too few iterations' "movi a2, 2 / loop a2, 1f / $sum / 1:"
left_alone 'no register is free' "# flixsched: reserve a6-a15 / loopnez a2, 1f / $sum / 1:"

left_alone 'what noalias says' \
    "# flixsched: noalias a3, a4 / loopnez a2, 1f / s32i a5, a4, 0 / l32i a3, a3, 4 / 1:"

left_alone 'what noalias says' "# flixsched: noalias a2, a3 / 1: / s32i a7, a2, 0 / ivp_lsrnx16_xp v2, a3, a8 / \
ivp_sqzn v2, a8, vb1 / addi a4, a4, -1 / bnez a4, 1b"
left_alone 'its function uses the loop registers' "loopnez a2, 1f / $sum / 1: / .global g / g: / rsr.lend a2"

# A store and a load of one register can be put in sequence only if they are apart.
swap='loopnez a2, 1f / { s32i a5, a4, 0; l32i a5, a3, 0 } / mull a6, a5, a5 / add a7, a7, a6 / addi a3, a3, 4 / 1: / mov a2, a7'
pipelined "# flixsched: noalias a3, a4 / $swap"
left_alone 'one of its bundles has no serial order' "$swap"

# Comments reach the kernel, once.
pipelined "loopnez a2, 1f / # fetch / ${sum/mull a5, a5, a5/mull a5, a5, a5 # square} / 1:"
sed -n '/loopnez.*_drain/,/_drain:/p' out.s >kernel.s
[ "$(grep -oE '# (fetch|square)' kernel.s | wc -l)" = 2 ] || fail "comments: $(cat kernel.s)"

# Unrolled iterations share their shift amounts, even when only the last one's shift is needed.
pipelined 'loopnez a2, 1f / l8ui a5, a3, 0 / ssai 0 / src a5, a5, a5 / ssai 4 / slli a4, a4, 1 / 1:'

# Values that are equal on entry, or read before the loop too, do not mislead the proof.
pipelined 'rur.fsr a4 / loopnez a5, 1f / ivp_sv2nx8t_ip v0, a2, 64, vb2 / ivp_lsrnx16_ip v2, a2, 2 / rur.fsr a4 / 1:'
pipelined 'rur.fsr a8 / loopnez a5, 1f / s32i a7, a10, 0 / rur.fsr a7 / 1: / xor a5, a7, a8'
pipelined "mov a7, a4 / loopnez a2, 1f / l32i a5, a3, 0 / mull a5, a5, a7 / addi a3, a3, 4 / xor a6, a6, a5 / \
add a4, a4, a6 / mov a7, a4 / 1: / mov a2, a6"

# An epilogue stays apart from the next loop's set-up when no original is left between them.
pipelined "movi a9, 5 / loopnez a9, .La / ivp_abssnx16 v0, v0 / orb b1, b1, b1 / ivp_lv2nx8_i v2, a2, 64 / \
ivp_extrnx16 a8, v1, 0 / ivp_recipqlin_2xf32_0 v1, v5 / ivp_sv2nx8_x v2, a2, a6 / .La: / mov a6, a4 / \
# flixsched: trips 1 / loopgtz a6, .Lb / addi a3, a3, 4 / ivp_shfl2nx8i v1, v4, 0 / ivp_movvv v2, v2 / .Lb:"
has out.s '_done:'

# An operation with no result is not dead.
pipelined "loopnez a2, 1f / ipf a3, 0 / $sum / 1:"
sed -n '/loopnez.*_drain/,/_drain:/p' out.s >kernel.s
has kernel.s ipf

# GCC's downward loops test a copy of the pointer from before its update.
pipelined '1: / l32i a5, a3, 0 / mov a6, a3 / addi a3, a3, -4 / mull a5, a5, a5 / add a4, a4, a5 / bne a2, a6, 1b'

function_of "# flixsched: off / loopnez a2, 1f / $sum / 1: / # flixsched: on"
schedule in.s
grep -v 'flixsched: allow' out.s | cmp in.s -

pipelined "# flixsched: reserve a8-a12 / loopnez a2, 1f / $sum / 1:"
grep -v reserve out.s >code.s
lacks code.s 'a(8|9|10|11|12)\b'

# `trips` removes the guard, and with one iteration a pass, the original too.
pipelined '# flixsched: trips 4 / loop a2, 1f / ivp_lv2nx8_ip v0, a3, 64 / ivp_addnx16 v1, v1, v0 / 1:'
lacks out.s 'bltui|_short|trips|loop a2'

# A budget follows the loop into its kernel, where it can still fail.
sed 's/^\tloopgtz/\t# flixsched: budget 2\n&/' "$SOURCE_DIR/examples/kernels/saxpy_f32.s" >in.s
expect 1 "$FLIXSCHED" check in.s
schedule in.s
expect 0 "$FLIXSCHED" check out.s
sed -i 's/budget 2/budget 1/' in.s
schedule in.s
expect 1 "$FLIXSCHED" check out.s

# A kernel beyond a loop instruction's reach gets the long form.
schedule "$SOURCE_DIR/examples/kernels/exp_horner_f32.s"
has out.s 'loopnez\.w15 .*_drain'
expect 0 "$FLIXSCHED" check --werror out.s

schedule "$cases/copy_may_alias.s"
has out.s 'may alias: add noalias a2, a3'
lacks out.s 'optimal'

# A loop that is jumped into has its pipeline after its label, so that every way in takes it.
pipelined "bnez a4, 1f / movi a4, 7 / 1: / $sum / addi a2, a2, -1 / bnez a2, 1b"
sed -n '/^1:/,$p' out.s >after.s
has after.s '_kernel:'
lacks out.s '1b'
left_alone 'it can be entered from too many' \
    "beqz a4, 1f / beqz a5, 1f / beqz a6, 1f / beqz a7, 1f / nop / 1: / $sum / addi a2, a2, -1 / bnez a2, 1b"

# Debug labels stay single, and change nothing.
pipelined "loopnez a2, 1f / $sum / 1:"
mv out.s plain.s
pipelined ".file 1 \"f.c\" / loopnez a2, 1f / .loc 1 1 1 / ${sum/addi/.LVL1: / .loc 1 2 3 view .LVU1 / addi} / 1:"
[ "$(grep -c LVL1 out.s)" = 1 ] || fail "a label was copied"
sed '/_short:/q' out.s >copies.s
has copies.s '\.loc 1 2 3$'
lacks copies.s view
grep -vE '^\s*\.(LVL|loc|file)' out.s | diff plain.s -

# In the prologue, the kernel and the epilogue, a bundle of the body is at one of its own lines.
pipelined '.file 1 "f.c" / loopnez a2, 1f / .loc 1 1 / l32i a5, a3, 0 / .loc 1 2 / addi a3, a3, 4 / .loc 1 3 / mull a5, a5, a5 / .loc 1 4 / add a4, a4, a5 / 1:'
awk 'BEGIN { split("l32i addi mull add[^i]", op) }
    /_short:/ { exit }
    /loopnez|_drain:/ { part++; next }
    $1 == ".loc" { line = $3 }
    /l32i|mull|add / && !/addi / { seen[part + 0] = 1; if (!line || $0 !~ op[line]) wrong = 1 }
    END { exit wrong || !(seen[0] && seen[1] && seen[2]) }' out.s || fail "line numbers: $(cat out.s)"

# The same bytes on any number of threads; and new labels keep clear of an earlier run's.
"$BUILD_DIR/tests/loop/generate" 1 8 >first.s
schedule -j 1 first.s
expect 0 "$FLIXSCHED" schedule -j 4 first.s
cmp stdout out.s
cat out.s "$cases/sum_words.s" >both.s
schedule both.s
[ "$(grep -c 'loop: interval' out.s)" = 9 ] || fail "a comment was lost or repeated"

# CRLF stays CRLF.
sed 's/$/\r/' "$cases/promised_trips.s" >in.s
schedule in.s
! grep -qv $'\r$' out.s || fail "a line lost its CR"
