#!/bin/bash
# Pipelined scalar loops, written serially, run as their originals do under QEMU: every count from
# 0 to 20, with buffers that are apart and that overlap. LOOP_SEEDS sets how many.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"
need xtensa-lx106-elf-gcc qemu-xtensa

seeds=${LOOP_SEEDS:-40}
"$BUILD_DIR/tests/loop/generate" 1 "$seeds" portable >before.s
expect 0 "$FLIXSCHED" schedule --werror --serial -o after.s before.s
pipelined=$(grep -c 'flixsched loop: .* stages' after.s)
[ "$pipelined" -ge $((seeds * 3 / 4)) ] || fail "only $pipelined of $seeds loops were pipelined"

sed -En 's/^# seed ([0-9]+):.*least count (.), may overlap (.)$/LOOP(loop\1, \2, \3)/p' before.s >loops.h
sh "$SOURCE_DIR/tests/oracle/compile.sh" "$SOURCE_DIR/tests/loop/qemu_driver.c" driver.s -I.
for side in before after; do
    cat "$SOURCE_DIR/tests/oracle/ext.inc" "$side.s" >"$side-ext.s"
    CPU=de233_fpu LIMIT=200 sh "$SOURCE_DIR/tests/oracle/run.sh" driver.s "$side-ext.s" >"$side.out" ||
        fail "$side.s did not run"
done
[ "$(wc -l <before.out)" = "$seeds" ] || fail "not every loop ran"
diff before.out after.out || fail "these loops differ"
