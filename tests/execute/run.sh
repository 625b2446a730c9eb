#!/bin/bash
# `run` as a user meets it: requests, linking, faults and cycles.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

# lines FILE LINE...
lines() {
    printf '%s\n' "${@:2}" >"$1"
}

# faults PATTERN LINE...: the last line before the return fails.
faults() {
    lines fault.s "${@:2}" ret
    expect 1 "$FLIXSCHED" run --max-steps 1000 fault.s
    has stderr "^fault.s:$(($# - 1)):[0-9]+: error: $1"
    lacks stdout 'a2 ='
}

# The manual's example prints what the manual says.
example() {
    awk -v wanted="$1" '/^```/ { fence++; next } fence == wanted' "$SOURCE_DIR/docs/run.md"
}
(cd "$SOURCE_DIR" && PATH=$(dirname "$FLIXSCHED"):$PATH bash -c "$(example 1)") >got
example 3 | diff - got

faults 'address 0x00000402 is not aligned to 4' 'movi a4, 0x402' 's32i a5, a4, 0'
faults 'address 0xfffffffc is not mapped' 'movi a4, -4' 'l32i a5, a4, 0'
faults 'address 0xffffffc0 is not mapped' 'movi a4, -64' 'ivp_lv2nx8_i v0, a4, 0'
faults 'division by zero' 'quou a2, a3, a4'
faults "'ill' stops the core" ill
faults "no file defines 'missing'" 'call0 missing'
faults "no file or buffer defines 'table'" 'movi a2, table' 'l32i a2, a2, 8'
faults 'still running at the limit of 1000 steps' '1: j 1b'
faults 'control goes to 0x00000000' 'jx a3'
faults "the value of 'pptlb' is not published" 'pptlb a2, a3'
faults "'ivp_movav32' reads a step" 'ivp_movvint8 v2, 1' 'ivp_divnx16u_4step0 v0, v1, v2, v2, 0' \
    'ivp_movav32 a2, v0'
faults 'address .* the stack has overflowed' 'addmi a1, a1, -32768' 'addmi a1, a1, -32768' \
    's32i a0, a1, 0'
expect 0 "$FLIXSCHED" run --stack 100000 fault.s

lines unaligned.s 'ivp_lv2nx8_i v0, a2, 0' ret
expect 0 "$FLIXSCHED" run unaligned.s --buffer b=u8:0..127 --arg b+70 --print 'v0:u8[2]'
has stdout '= 64 65$'
has stderr '^unaligned.s:1:1: warning: address .* is not aligned'

lines inferred.s 'ivp_sqzn v1, a2, vb0' ret
expect 0 "$FLIXSCHED" run inferred.s --set vb0=0xf
has stderr "^inferred.s:1:1: warning: the value of 'ivp_sqzn' is inferred"

# What is undocumented matters only if it is shown.
lines part.s 'ivp_lsn_2x32_i v0, a2, 0' ret
expect 0 "$FLIXSCHED" run part.s --buffer b=f32:0.1 --arg b --print 'v0:f32[1]'
has stdout '= 0.1$'
expect 1 "$FLIXSCHED" run part.s --buffer b=f32:0.1 --arg b --print v0:f32
has stderr "^part.s:1:1: error: .*'ivp_lsn_2x32_i' .* not published"
lacks stdout v0
lines narrow.s 'ivp_svnx8s_i v0, a2, 0' ret
expect 0 "$FLIXSCHED" run narrow.s --buffer 'b=i8[32]' --arg b --set v0=i16:-128,127 --print b
has stdout '^b = -128 127 0 '
expect 1 "$FLIXSCHED" run narrow.s --buffer 'b=i8[32]' --arg b --set v0=i16:128 --print b

# Two files, a weak definition, a buffer as a symbol, an argument on the stack and large data.
lines main.s '.global main' '.weak helper' 'main: entry a1, 32' 'l32i a10, a1, 32' 'call8 helper' \
    'mov a2, a10' retw '.align 4' 'helper: ill' .bss '.space 3000000' .data 'word: .word helper'
lines helper.s '.global helper' '.literal .Lgiven, given' 'helper: entry a1, 32' 'l32r a3, .Lgiven' \
    'l16si a3, a3, 2' 'add a2, a2, a3' retw
printf '\1\0\376\377' >given.bin
expect 0 "$FLIXSCHED" run main.s helper.s --buffer given=@given.bin --arg=0{,,,,,} --arg 44 \
    --print a2 --print given:i16 --save 'a2:u8[1]=saved.bin'
has stdout '^a2 = 42$'
has stdout '^given:i16 = 1 -2$'
[ "$(cat saved.bin)" = '*' ] || fail 'the saved byte is wrong'
expect 1 "$FLIXSCHED" run helper.s helper.s
has stderr "'helper' is defined in an earlier file"

lines large.s '.rept 30000' 'addi a2, a2, 1' .endr ret
expect 0 "$FLIXSCHED" run large.s
has stdout '^a2 = 30000$'

lines exit.s 'movi a2, 4' 'movi a4, 1f' 'movi a5, 3' simcall 'movi a2, 1' 'movi a3, 7' simcall ill \
    .data '1: .ascii "hi\n"'
expect 1 "$FLIXSCHED" run exit.s
has stdout '^hi$'
has stdout ' 7 bundles'

for request in --arg=nowhere --arg=0x100000000 --arg=i32:1,2 --set=a99=1 --set=b0=2 '--set=v0=u8[65]' \
    --buffer=b=i7:1 --buffer=b=u8:256 --buffer=b=u8:1,,2 '--buffer=b=u8[1]:1,2' --buffer=-4=u8:1 \
    '--buffer=b=u64[999999999]' --buffer=b=u32:0..4000000000 '--print=a2:u8[5]' --print=-4 --entry=8; do
    expect 2 "$FLIXSCHED" run part.s "$request"
done

# A stall across a back edge is charged to its line each time but the first.
lines loop.s 'loop a2, 1f' 'add a4, a4, a5' 'l32i a5, a1, 0' '1: ret'
expect 0 "$FLIXSCHED" run loop.s --arg 10 --trace
has stdout '^31 cycles: 22 bundles, 22 operations, 9 stall cycles'
has stdout '^ +9 +H2 +loop.s:2: add'
has <(cat stdout stderr) '^ +4 +loop.s:2: add a4, a4, a5 +\[H2: 1\] +a4=0x00000000'

# Ten stores issue at cycles 1 to 10, and drain at 21, 41, ... 201.
lines slow.tbl 'version 1' 'set off-core-load-cycles=30 off-core-store-cycles=20 taken-branch-cycles=2'
lines far.s 'loop a3, 1f' 's32i a3, a2, 0' '1: memw' 'l32i a4, a2, 0' ret
expect 0 "$FLIXSCHED" run --tables slow.tbl far.s --arg 0x100000 --arg 10
has stdout '^ +31 +write-buffer +far.s:2:'
has stdout '^ +159 +write-buffer +far.s:3:'
has stdout '^ +30 +off-core +far.s:4:'
has stdout '^234 cycles'
expect 0 "$FLIXSCHED" run --tables slow.tbl far.s --arg 0x80000 --arg 10
has stdout '^14 cycles'

lines mirror.s 's32i a4, a2, 0' 'l32i a2, a3, 0' ret
expect 0 "$FLIXSCHED" run mirror.s --arg 0x100040 --arg 0xa0000040 --arg 5
has stdout '^a2 = 5$'
