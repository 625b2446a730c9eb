#!/bin/bash
# Line and unwind tables say the same after scheduling, and -g does not change the schedule.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"
need_c_programs
tools=xtensa-lx106-elf

# Each mnemonic with its section and source line. Widths may change, and copies come and go.
lines_of() {
    "$tools-objdump" -dl --no-show-raw-insn "$1" | awk -F'\t' '
        /^Disassembly of section/ { section = $0; gsub(/.* |:/, "", section) }
        /^[^ ].*:[0-9]+( \(discriminator .*)?$/ { place = $0; sub(/ \(.*/, "", place) }
        /^ *[0-9a-f]+:\t/ && section ~ /text/ {
            sub(/\.n$/, "", $2)
            if ($2 !~ /^(nop|mov|or|ill|\.byte.*)$/) print section, place, $2
        }' | sort
}

# The rows of each frame's unwind table, without their addresses.
frames_of() {
    "$tools-readelf" --debug-dump=frames-interp "$1" |
        sed -nE 's/^[0-9a-f]{8} +(r[0-9])/\1/p; s/.* FDE .*/FDE/p'
}

code() {
    bundles | sed -E 's/\.L[A-Z]*[0-9]+/.L/g'
}

"$SOURCE_DIR/tests/oracle/gen.sh" 7 >program.c
for level in -O0 -O2 -Os; do
    compile program.c "$level"
    schedule
    code >plain
    compile program.c "$level" -g
    schedule
    code | diff plain - || fail "-g changes the schedule at $level"

    schedule -O1 --serial
    cmp -s in.s out.s && fail "nothing moved at $level"
    "$tools-as" -o in.o in.s
    "$tools-as" -o out.o out.s
    lines_of in.o >wanted
    has wanted 'program\.c:[0-9]+ s32i'
    lines_of out.o | diff wanted - || fail "an instruction changes its line at $level"
    frames_of in.o >wanted
    has wanted FDE
    frames_of out.o | diff wanted - || fail "the frames differ at $level"
done

# in_force_after OPERATION DIRECTIVE: no instruction after the operation comes before the directive.
in_force_after() {
    bundles | awk -v operation="$1" -v directive="$2" '
        $0 ~ directive { exit } passed && !/^cfi/ { exit 1 } $0 ~ operation { passed = 1 }' ||
        fail "'$2' is late: $(cat out.s)"
}

# A directive that describes the frame comes after what it describes, and is in force as soon as
# the earlier description would be wrong.
given 'f: / .cfi_startproc / l32i a4, a2, 0 / addi a4, a4, 1 / addi a1, a1, -16
.cfi_def_cfa_offset 16 / s32i a12, a1, 8 / .cfi_offset 12, -8 / movi a12, 5 / add a2, a4, a12
l32i a12, a1, 8 / .cfi_restore 12 / addi a1, a1, 16 / .cfi_def_cfa_offset 0 / ret / .cfi_endproc'
for flags in -O1 '-O1 --serial' '-O1 --bubbles'; do
    read -ra words <<<"$flags"
    schedule "${words[@]}"
    sed -i -E 's/\.(cfi_)/\1/' out.s
    in_order cfi_startproc 'a1, a1, -16' 'offset 16' 's32i.* a12' 'cfi_offset 12' 'l32i.* a12' \
        cfi_restore 'offset 0' ret
    in_force_after 'a1, a1, -16' 'offset 16'
    in_force_after 'movi.* a12' 'cfi_offset 12'
    in_force_after 'a1, a1, 16' 'offset 0'
done

# A .loc follows its operation into the shadow of the load.
given '.file 1 "f.c" / .loc 1 10 / l32i a4, a2, 0 / .loc 1 11 / add a4, a4, a4 / .loc 1 12
xor a5, a6, a7 / .loc 1 13 / ret'
schedule -O1 --serial
sed -i 's/\.loc/loc/' out.s
in_order 'loc 1 10' l32i 'loc 1 12' xor 'loc 1 11' add 'loc 1 13' ret
