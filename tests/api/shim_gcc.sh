#!/bin/bash
# GCC builds real libraries through the shim, and they run the same.
# shellcheck source=common.sh
. "$SOURCE_DIR/tests/api/common.sh"

need xtensa-lx106-elf-gcc xtensa-lx106-elf-objdump qemu-xtensa csmith
oracle=$SOURCE_DIR/tests/oracle
through_shim=(-B "$BUILD_DIR/shim/" '-Wa,--flixsched=--serial')

code_of() {
    xtensa-lx106-elf-objdump -d "$1" | tail -n +4
}

host=$(dirname "$(command -v csmith)")/../include
compile() {
    xtensa-lx106-elf-gcc -O2 -w -idirafter "$host" -c "$@"
}

compile "$oracle/libs.c" -o plain.o &
compile "$oracle/libs.c" -o shimmed.o "${through_shim[@]}" -Wa,--flixsched=--werror
wait $!
[ "$(code_of plain.o)" != "$(code_of shimmed.o)" ] || fail 'the shim changed nothing'
LIMIT=60 "$oracle/run.sh" plain.o >plain.out
LIMIT=60 "$oracle/run.sh" shimmed.o >shimmed.out
[ -s plain.out ] || fail 'the libraries printed nothing'
same plain.out shimmed.out

echo 'int f(const int *p, int k) { return (p[0] + 1) * (p[1] + k) + p[2]; }' >f.c
compile f.c -o file.o "${through_shim[@]}"
compile f.c -o pipe.o "${through_shim[@]}" -pipe
same file.o pipe.o
expect 0 compile f.c -o debug.o "${through_shim[@]}" -g -v
has stderr 'GNU assembler version'
[ "$(code_of file.o)" = "$(code_of debug.o)" ] || fail '-g changed the code'
expect 1 compile error.s "${through_shim[@]}"
has stderr '^error.s:1:.*\[operand\]'

# The assembler of another -B comes before the compiler's own.
mkdir "site's tools"
printf '#!/bin/sh\necho site assembler\n' >"site's tools/as"
chmod +x "site's tools/as"
expect 0 compile f.c "${through_shim[@]}" -B "site's tools"
has stdout 'site assembler'
