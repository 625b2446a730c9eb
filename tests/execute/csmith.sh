#!/bin/bash
# GCC's code for random programs, in both ABIs, prints under `run` what it prints under QEMU.
# PROGRAMS says how many; seeds whose programs do not end are passed over.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"
need csmith xtensa-lx106-elf-gcc qemu-xtensa
oracle=$SOURCE_DIR/tests/oracle

for abi in call0 windowed; do
    sh "$oracle/compile.sh" "$SOURCE_DIR/tests/execute/runtime.c" "runtime-$abi.s" "-mabi=$abi" \
        -ffreestanding -fno-tree-loop-distribute-patterns
    sh "$oracle/compile.sh" "$oracle/runtime.c" "divide-$abi.s" "-mabi=$abi"
done

agreed=0
for ((seed = 1; agreed < ${PROGRAMS:-3}; seed++)); do
    sh "$oracle/gen.sh" "$seed" >program.c
    sh "$oracle/compile.sh" program.c call0.s
    status=0
    sh "$oracle/run.sh" call0.s >wanted || status=$?
    [ "$status" != 124 ] || continue
    has wanted '^checksum = '
    echo 'a2 = 0' >>wanted
    sh "$oracle/compile.sh" program.c windowed.s -mabi=windowed
    for abi in call0 windowed; do
        expect 0 "$FLIXSCHED" run -q "$abi.s" "runtime-$abi.s" "divide-$abi.s"
        cmp -s wanted stdout || fail "seed $seed, $abi: $(cat wanted stdout stderr)"
    done
    agreed=$((agreed + 1))
done
echo "$agreed programs agree"
