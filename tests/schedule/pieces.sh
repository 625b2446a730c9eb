#!/bin/bash
# A large file is scheduled in pieces, and must come out as it would whole.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"

# functions LINE: enough for a dozen pieces, each with a loop that borrows registers, and the line.
functions() {
    awk -v line="$1" 'BEGIN {
        for (i = 0; i < 130; i++) {
            printf "\t.align 4\n\t.global f%d\n\t.type f%d, @function\nf%d:\n", i, i, i
            printf "\t# flixsched: noalias a2, a3\n\t%s\n\tloopnez a4, 1f\n", line
            print "\tivp_lv2nx8_ip v0, a3, 64\n\tivp_muln_2xf32 v0, v0, v1 # scale"
            print "\tivp_sv2nx8_ip v0, a2, 64\n1:"
            for (k = 0; k < 48; k++)
                printf "\tl32i a5, a3, %d\n\ts32i a5, a2, %d\n", 4 * k, 4 * k
            printf "\tret\n\t.size f%d, .-f%d\n", i, i
        }
    }'
}

# as_if_whole [OPTION]...: a `.loc` at the end keeps a file in one piece.
as_if_whole() {
    schedule "$@"
    mv out.s pieces.s
    mv summary pieces-summary
    cp in.s original.s
    printf '\t.file 1 "x.c"\n\t.loc 1 1\n' >>in.s
    schedule "$@"
    head -n -2 out.s | cmp - pieces.s || fail "the pieces differ from the whole"
    cmp summary pieces-summary || fail "the summaries differ: $(cat summary pieces-summary)"
    mv original.s in.s
}

functions 'movi a5, 1' >in.s
as_if_whole
has summary '130 loops, 130 pipelined'
schedule -j5
cmp out.s pieces.s || fail "the text depends on the threads"
as_if_whole -O0
as_if_whole -O1 --serial --bubbles
sed -i 's/$/\r/' in.s
as_if_whole -O1

# A caller in another piece keeps what its callee would borrow.
{
    functions 'movi a5, 1'
    printf '\t.align 4\n\t.global g\ng:\n\tcall0 f0\n\tadd a2, a6, a7\n\tivp_addnx16 v0, v4, v5\n\tret\n'
} >in.s
as_if_whole

# What the first piece defines, or sets in force, holds in the others.
{ printf '\t.set N, 1\n' && functions 'movi a5, N'; } >in.s
as_if_whole -O1
{ printf '\t.literal .LC0, 1\n' && functions 'l32r a5, .LC0'; } >in.s
as_if_whole -O1
{ printf '\t# flixsched: reserve v4-v30\n' && functions 'movi a5, 1'; } >in.s
as_if_whole

# An error is still reported at the user's line.
{ functions 'movi a5, 1' && printf 'g:\t{ movi a2, 1; movi a2, 2 }\n\tret\n'; } >in.s
expect 1 "$FLIXSCHED" schedule -o out.s in.s
has stderr "^in.s:$(($(wc -l <in.s) - 1)):.*writes a2 twice"
