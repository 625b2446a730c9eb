#!/bin/bash
# What `verify` says of two files: each verdict, its assumptions, and symbols and data.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

# verdict STATUS PATTERN BEFORE AFTER: the programs have `/` between their lines.
verdict() {
    tr / '\n' <<<"$3" >before.s
    tr / '\n' <<<"$4" >after.s
    expect "$1" "$FLIXSCHED" verify before.s after.s
    cat stdout stderr >said
    has said "$2"
}

f='.text / .global f / .type f, @function / f:'
g='.text / .global g / .type g, @function / g: / movi a2, 1 / ret'

store='s32i a4, a2, 0'
load='l8ui a5, a3, 1'
verdict 0 'before.s:5:.*assumes noalias a2, a3' \
    "$f / # flixsched: noalias a2, a3 / $store / $load / ret" "$f / $load / $store / ret"
verdict 1 'after.s:5:.*a5' "$f / $store / $load / ret" "$f / $load / $store / ret"
has said 'before.s:6:'
has said 'on the input .*a4 = '
verdict 0 'assumes the ABI' "$f / addi a2, a2, 1 / ret" "$f / addi a8, a2, 1 / mov a2, a8 / ret"
verdict 0 'guessed operand list of ivp_l2u2nx8_xp' \
    "$f / ivp_l2u2nx8_xp v0, a2, a3 / nop / ret" "$f / ivp_l2u2nx8_xp v0, a2, a3 / ret"
verdict 0 '^proved' "$f / addi a2, a2, 1 / ret" "$f / addi.n a2, a2, 1 / ret.n"
lacks said assumes

# A count of 0 skips one loop, and runs the other 2^32 times.
body='a2, 1f / s32i a4, a3, 0 / addi a3, a3, 4 / 1: ret'
verdict 1 'on the input' "$f / loopnez $body" "$f / loop $body"
lacks said 'input.*a2 = 0x0*[1-9a-f]'
verdict 0 'assumes trips 1' "$f / # flixsched: trips 1 / loopnez $body" "$f / loop $body"

# Equal values whose terms differ are no refutation.
verdict 3 'after.s:7:.*a2 may not have the same value' \
    "$f / add a2, a3, a4 / ret" "$f / and a8, a3, a4 / or a9, a3, a4 / add a2, a8, a9 / ret"

# Symbols.
verdict 1 "'g' is no longer defined" "$f / ret / $g" "$f / ret"
verdict 0 '^proved' "$f / ret / $g" "$g / $f / ret"
verdict 1 "'f' is no longer global" "$f / ret" "f: ret"
verdict 3 "'f' is weak" "$f / ret" ".weak f / $f / ret"
verdict 1 "'n' has another value" ".global n / .set n, 1 / $f / ret" ".global n / .set n, 2 / $f / ret"
verdict 1 'a2' "$f / movi a2, n / ret / .set n, 1" "$f / movi a2, n / ret / .set n, 2"
verdict 1 'a2' ".literal .LC0, 70000 / $f / l32r a2, .LC0 / ret" \
    ".literal .LC0, 70001 / $f / l32r a2, .LC0 / ret"

# Data.
table=".section .rodata / .align 4 / t:"
reader=".literal .LC0, t / $f / l32r a2, .LC0 / l32i a2, a2, 4 / ret"
verdict 0 '^proved' "$table .word 1, 0 / $reader" "$table .byte 1 / .zero 7 / $reader"
verdict 1 'f differs: a2' "$table .word 1, 2 / $reader" "$table .word 1, 3 / $reader"
verdict 3 'byte at t\+0 is 0x01 before and 0x05 after' \
    "$table .word 1, 2 / $reader" "$table .word 5, 2 / $reader"
verdict 1 'byte at t\+0' ".global t / $table .word 1 / $f / ret" ".global t / $table .word 5 / $f / ret"
verdict 3 "'u' has moved" "$table .word 1 / u: .word 1 / $f / ret" "$table u: .word 1, 1 / $f / ret"
verdict 3 'may not be the same' "$table .word x / $f / ret" "$table .word y / $f / ret"
verdict 3 'differs in size' ".comm b, 8, 4 / $f / ret" ".comm b, 4, 4 / $f / ret"
verdict 3 'only one file has data in .init_array' "$f / ret" "$f / ret / .section .init_array / .word f"
cases='1: movi a3, 1 / ret / 2: movi a3, 2 / ret'
verdict 3 'may not be the same' "$f / jx a2 / $cases / $table .word 1b, 2b" \
    "$f / jx a2 / $cases / $table .word 2b, 1b"
verdict 3 'byte at' "$f / nop / .byte 1, 2, 3 / ret" "$f / nop / .byte 1, 2, 4 / ret"
verdict 0 '^proved' "$f / nop / .byte 1, 2, 3 / ret" "$f / nop.n / .byte 1, 2, 3 / ret"

# The assembler may overwrite the register of a long jump.
verdict 3 'may overwrite a8' "$f / j g" "$f / j.l g, a8"
verdict 3 'may overwrite a0' "$f / j.l g, a8" "$f / j.l g, a0"
verdict 0 '^proved' "$f / mov a2, a3 / j.l g, a8" "$f / or a2, a3, a3 / j.l g, a8"
verdict 3 'may overwrite a3' "$f / j 1f / 1: mov a2, a3 / ret" "$f / j.l 1f, a3 / 1: mov a2, a3 / ret"
verdict 0 '^proved' "$f / j 1f / 1: movi a3, 1 / ret" "$f / j.l 1f, a3 / 1: movi a3, 1 / ret"
