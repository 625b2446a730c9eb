#!/bin/bash
# GNU as agrees with us on expansions, data and which lines are legal, and its listings read.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"
need xtensa-lx106-elf-as xtensa-lx106-elf-objcopy xtensa-lx106-elf-objdump xtensa-lx106-elf-gcc
describe=$BUILD_DIR/tests/read/describe
cp -r "$SOURCE_DIR/tests/read/cases" cases
chmod -R u+w cases
cd cases

# contents SECTION AS_ARGUMENT...: the section's bytes, in hexadecimal.
contents() {
    local section=$1
    shift
    xtensa-lx106-elf-as -W -o out.o "$@"
    xtensa-lx106-elf-objcopy -O binary -j "$section" out.o out.bin
    od -An -v -tx1 out.bin | tr -d ' \n'
}

"$describe" -s -I include -S COUNT=2 macros.s >flat.s
lacks flat.s '\.macro|\.rept|\.irp|\.if|\.include'
for section in .text .data; do
    [ "$(contents $section flat.s)" = "$(contents $section -I include --defsym COUNT=2 macros.s)" ] ||
        fail "macros.s expands to another $section"
done

# Each datum must match the bytes at its address; a value's are for the linker to fill in.
theirs=$(contents .data data.s)
"$describe" data.s | while read -r _ place _ size kind bytes; do
    [ "$kind" != value ] || continue
    while [ ${#bytes} -lt $((2 * size)) ]; do bytes=$bytes$bytes; done
    [ "${bytes:0:2*size}" = "${theirs:2*${place#*+}:2*size}" ] || fail "data.s differs at $place: $theirs"
done

while read -r line; do
    printf '%s\n' "$line" >line.s
    theirs=0 ours=0
    xtensa-lx106-elf-as -o out.o line.s 2>/dev/null || theirs=1
    "$describe" -q line.s >/dev/null || ours=$?
    [ $theirs = $ours ] || fail "as exits $theirs and we exit $ours on: $line"
done <"$SOURCE_DIR/tests/read/lines.txt"

library=$(xtensa-lx106-elf-gcc --specs=picolibc.specs -print-file-name=libc.a 2>/dev/null || true)
[ -f "$library" ] || library=$(xtensa-lx106-elf-gcc -print-file-name=libc.a)
[ -f "$library" ] || library=$(xtensa-lx106-elf-gcc -print-libgcc-file-name)
for flags in -d -dr '-drC --no-show-raw-insn'; do
    # shellcheck disable=SC2086
    xtensa-lx106-elf-objdump $flags "$library" >library.lst
    expect 0 "$FLIXSCHED" check library.lst
    has stdout '\(at [0-9a-f]+ <[a-z_]+\+0x'
    lacks stdout '\| \.L[0-9a-f]+\.[0-9]+:'
done
