#!/bin/bash
# What is not code comes back byte for byte, and protected code is not touched.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"

slow='l32i a4, a2, 0 / add a4, a4, a4 / l32i a5, a2, 4 / xor a6, a6, a7'

# Comments travel with their operations.
given '# about the load / l32i a4, a2, 0 # first / # about the add / add a4, a4, a4 // second
# about the xor / xor a5, a6, a7 /* third */ / ret'
schedule -O1 --serial
has out.s 'l32i.*# first'
has out.s 'add.*// second'
has out.s 'xor.*/\* third \*/'
for mnemonic in add xor; do
    grep -A1 "about the $mnemonic" out.s | tail -1 | grep -q "$mnemonic" || fail "$(cat out.s)"
done
given 'l32i a4, a2, 0 # one } / l32i a5, a2, 4 /* two / lines */ / ret'
schedule -O1
has out.s '\{'
has out.s 'one \}'
has out.s 'two'

# Labels, directives and data.
printf '%b' '\xef\xbb\xbf  .section\t.text.f , "ax"\n\f\n.literal .LC0,1 ,2\nf\x241\x24x :  .L2:\n' \
    '\tl32i a4,a2,0\n\tl32i a5,a2,4\n\tj 1f\n  .byte 1,2 , 3 # caf\xe9\n' \
    '\t.ascii "{ add a2, a2, a2; } # \\" \xff"\n1:\n\tl32i a4,a2,0\n\tl32i a5,a2,4\n\t.data\n.word  1b' >in.s
schedule
counts 2 '\{ *l32i'
diff -a <(grep -av l32i in.s) <(grep -av l32i out.s) || fail "more than the code changed"
[ "$(tail -c 2 out.s)" = 1b ] || fail "the last line gained an ending"

# An operand keeps its spelling.
given '.set STEP, 4 / l32i a4, sp, (1<<2)+STEP / l32i a5, sp, 0x10'
schedule
has out.s '\{.*sp, \(1<<2\)\+STEP'
has out.s 'sp, 0x10'

# Line endings are those of the input, in what is added too.
given "loop a3, 1f # remark / $slow / l32i a4, a4, 0 / 1: ret"
sed -i 's/$/\r/' in.s
for flags in -O0 -O1 -O2 '-O1 --bubbles' '-O1 --serial'; do
    read -ra words <<<"$flags"
    schedule "${words[@]}"
    lacks out.s $'[^\r]$|^$|\r.'
done

# Statements that share a line.
given 'f: l32i a4, a2, 0; add a4, a4, a4; l32i a5, a2, 4; .align 4; 1: l32i a6, a2, 8; j 1b; .word 5'
schedule
has out.s '\.align 4'
has out.s '\.word 5'

# Code resumes where its section left off, so the load's stall is still seen.
given 'l32i a4, a2, 0 / .pushsection .data / .word 1 / .popsection / add a4, a4, a4'
schedule -O1
has out.s 'allow H2'

# Nothing to do changes nothing.
: >in.s
schedule
unchanged
given '.data / x: .word 1'
schedule
unchanged

# untouched TEXT: no level changes it, and a last line accepts its hazards.
untouched() {
    local level
    given "$1"
    for level in 0 1 2 3; do
        expect 0 "$FLIXSCHED" schedule "-O$level" --bubbles -o out.s in.s
        expect 0 "$FLIXSCHED" check --werror out.s
        sed -i '${/flixsched: allow-protected H2/d}' out.s
        unchanged
    done
}

given "$slow / ret"
schedule
[ "$(figure cycles after)" -lt "$(figure cycles before)" ] || fail "the sample cannot be improved"
untouched ".begin no-transform / $slow / .end no-transform"
untouched ".begin no-schedule / $slow / .end no-schedule"
untouched "# flixsched: off / $slow / # flixsched: on"
untouched '_l32i a4, a2, 0 / _add a4, a4, a4 / _l32i a5, a2, 4 / _xor a6, a6, a7'
untouched "first: $slow / last: ret / .data / .word last - first"
untouched "first: $slow / ret / .data / .word first + 6"
untouched "$slow / .org 12 / ret"
untouched "j .+9 / $slow / ret"

# A .size, or a debug section, does not observe the code's size.
given "f: $slow / ret / .Lend: / .size f, .-f / .section .debug_info / .word .Lend - f"
schedule
has out.s '\{'

# That line speaks only of protected code.
given "# flixsched: off / $slow / # flixsched: on / $slow / # flixsched: allow-protected H2"
expect 1 "$FLIXSCHED" check --werror in.s
has stdout '^0 errors, 1 warning|^1 warning'

# Scheduling resumes after `on`.
given "# flixsched: off / l32i a8, a2, 0 / l32i a9, a2, 4 / # flixsched: on / $slow"
schedule
lacks out.s '\{.*a[89]'
has out.s '\{'

# Macros are written out, and the summary says so.
given '.macro load r, at / l32i \r, a2, \at / .endm / load a4, 0 / load a5, 4'
schedule
has out.s '\{.*l32i a4.*l32i a5'
has summary 'expan'
