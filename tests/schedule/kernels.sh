#!/bin/bash
# The kernels take their yardstick's cycles as written, and no more than `list` at -O1.
# shellcheck source=tests/schedule/common.sh
. "$SOURCE_DIR/tests/schedule/common.sh"
need jq

# The cycles of one iteration of the first innermost loop.
iteration() {
    "$FLIXSCHED" report --format=json "$1" |
        jq '[.functions[].loops[] | select(.innermost)][0].cycles_per_iteration | ceil'
}

while read -r kernel as_written _ list _; do
    cp -f "$SOURCE_DIR/examples/kernels/$kernel.s" in.s
    [ "$(iteration in.s)" = "$as_written" ] || fail "$kernel: $(iteration in.s) as written"
    for flags in -O1 '-O1 --bubbles'; do
        read -ra words <<<"$flags"
        schedule "${words[@]}"
        [ "$(iteration out.s)" -le "$list" ] || fail "$kernel: $(iteration out.s) at $flags"
    done
    schedule -O0
    [ "$(iteration out.s)" = "$as_written" ] || fail "$kernel: $(iteration out.s) at -O0"

    # The same bytes on any number of threads, and a second run is no worse.
    schedule -j1
    mv out.s first.s
    schedule -j4
    cmp first.s out.s || fail "$kernel: two runs differ"
    mv first.s in.s
    schedule
    [ "$(figure cycles after)" -le "$(figure cycles before)" ] || fail "$kernel: $(cat summary)"
done < <(tail -n +2 "$SOURCE_DIR/examples/kernels/yardsticks.tsv")
