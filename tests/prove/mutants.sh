#!/bin/bash
# Broken schedules of the kernels and of branch loops are never proved, and nearly all are refuted.
# shellcheck source=tests/support/lib.sh
. "$SOURCE_DIR/tests/support/lib.sh"

expect 0 "$BUILD_DIR/tests/prove/mutants" 240 1 "$SOURCE_DIR"/examples/kernels/*.s \
    "$SOURCE_DIR/tests/prove/scalar_loops.s"
read -r mutants _ proved _ told_apart _ _ refuted _ <stdout
[ "$mutants" = 240 ] || fail "too few mutants: $(cat stdout)"
[ "$proved" -gt 0 ] || fail "no harmless mutant was proved: $(cat stdout)"
[ "$told_apart" -gt 150 ] || fail "too few mutants were told apart: $(cat stdout)"
[ $((refuted * 100)) -ge $((told_apart * 95)) ] || fail "too few were refuted: $(cat stdout)"
